// The keys of the Russian layout, then those that the Ukrainian and Belarusian ones add, over the same keys of the US one.
const CYRILLIC = 'ёйцукенгшщзхъфывапролджэячсмитьбюЁЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ№іїєґўІЇЄҐЎ';
const LATIN = '`qwertyuiop[]asdfghjkl;\'zxcvbnm,.~QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>#s]\'\\oS}"|O';

const LATIN_KEYS = new Map([...CYRILLIC].map((letter, index) => [letter, LATIN.charAt(index)]));

/** The character that a Cyrillic letter's key has on the US layout. Any other key keeps its name. */
export const latinKey = (name: string): string => LATIN_KEYS.get(name) ?? name;
