// Russian nouns after numbers.

const plurals = new Intl.PluralRules("ru");

/** @type {(number: number, one: string, few: string, many: string) => string} */
export const some = (number, one, few, many) =>
  `${number} ${{ one, few }[String(plurals.select(number))] ?? many}`;
/** @type {(number: unknown, one: string, many: string) => string} The genitive, as after «до». */
export const upTo = (number, one, many) => `до ${some(Number(number), one, many, many)}`;
/** @type {(number: number) => string} */
export const jumps = (number) => some(number, "прыжок", "прыжка", "прыжков");
/** @type {(number: number) => string} */
export const turns = (number) => some(number, "ход", "хода", "ходов");
