// The server's refusals in Russian, by their codes.

/** @import { Fields } from "../api.js" */

/** @type {Record<string, string>} */
const of = { white: "белых", black: "чёрных" };
/** @type {Record<string, string>} */
const men = {
  king: "король",
  queen: "ферзь",
  rook: "ладья",
  bishop: "слон",
  knight: "конь",
  pawn: "пешка",
};
/** @type {(fields: Fields) => string} */
const rank = ({ rank, level }) => `${level ? `На уровне ${level} в` : "В"} горизонтали ${rank}`;

/** @type {Record<string, (fields: Fields) => string>} */
export const causes = {
  unreachable: () => "Сервер недоступен. Проверьте, запущен ли `knightbreak serve`.",
  busy: () => "Сервер занят.",
  too_slow: ({ seconds }) => `Сервер не уложился в ${seconds} с.`,
  too_long: () => "Текст слишком длинный.",
  bug: () => "На этом запросе сервер дал сбой. Пожалуйста, сообщите об ошибке.",
  missing_table: ({ game }) => `Таблицы игры \`${game}\` ещё не построены.`,
  damaged: ({ path }) => `Файл \`${path}\` повреждён: удалите его и постройте таблицу заново.`,
  io: ({ path }) => `Сервер не может прочитать \`${path}\`. Проверьте путь и права доступа.`,
  resources: () => "Серверу не хватает памяти, или таблица построена более новой версией.",

  not_a_game: () => "Это не позиция и не игра. Примеры: `nnnn/4/4/NNNN w`, `5x5r2`, `km1`.",
  board_size: () => "На доске от 3 до 8 вертикалей и от 4 до 8 горизонталей.",
  jump_count: ({ most }) => `Прыжков за ход может быть от 1 до ${most}.`,
  starting_ranks: ({ most }) => `На этой доске у стороны от 1 до ${most} рядов коней.`,
  knight_count: ({ most }) => `На этой доске у стороны от 1 до ${most} коней.`,
  no_ending: ({ game }) => `Укажите окончание, например \`${game}:KQvKR\`.`,
  men_count: ({ most }) => `В окончании от 2 до ${most} фигур, считая королей.`,
  unknown_man: ({ found }) =>
    `Фигуры \`${found}\` нет. Есть \`K\`, \`Q\`, \`R\`, \`B\`, \`N\` и \`P\`.`,
  king_count: () => "У каждой стороны должен быть ровно один король, как в `KQvKR`.",
  no_start: ({ game }) => `У игры \`${game}\` нет начальной позиции: расставьте фигуры сами.`,

  game_needed: () => "В этом тексте не названа игра. Выберите её сами.",
  stray_quotes: () => "Уберите из текста кавычки.",
  other_game: () => "Это позиция другой игры.",
  board_height: ({ found }) => `Горизонталей должно быть от 4 до 8, а здесь их ${found}.`,
  board_width: ({ found }) => `Вертикалей должно быть от 3 до 8, а здесь их ${found}.`,
  level_count: ({ found, expected }) =>
    expected === 1
      ? "Это куб, а в этой игре доска плоская."
      : `В кубе ${expected} уровней, разделённых знаком \`|\`, а здесь их ${found}.`,
  rank_count: ({ found, expected, level }) =>
    `${level ? `На уровне ${level}` : "На доске"} должно быть ${expected} горизонталей, а их ${found}.`,
  rank_length: (it) => `${rank(it)} неверное число полей: ${it.found} вместо ${it.expected}.`,
  unknown_letter: (it) => `${rank(it)} стоит \`${it.found}\`, а такой фигуры в этой игре нет.`,
  pawn_in_chess: () => "Поддерживаются только шахматы без пешек.",
  missing_side: () => "Не указано, чей ход: добавьте после доски пробел и `w` или `b`.",
  wrong_side: ({ found }) => `Вместо \`${found}\` укажите, чей ход: \`w\` или \`b\`.`,
  wrong_turn: ({ found }) => `Вместо \`${found}\` укажите остаток и длину хода, например \`2/3\`.`,
  castling: ({ found }) => `Рокировки здесь нет: поставьте \`-\` вместо \`${found}\`.`,
  en_passant: ({ found }) => `Взятия на проходе здесь нет: поставьте \`-\` вместо \`${found}\`.`,
  extra_text: ({ found }) => `Лишнее в конце записи: \`${found}\`.`,
  unequal_counts: ({ white, black }) =>
    `Коней должно быть поровну. Сейчас белых ${white}, а чёрных ${black}.`,
  several_arrived: () =>
    "До последней горизонтали дошло больше одного коня. Белые начинают с первой горизонтали.",
  missing_king: ({ side = "" }) => `У ${of[side]} нет короля.`,
  several_kings: ({ side = "", found }) =>
    `У ${of[side]} должен быть ровно один король, а их ${found}.`,
  waiter_in_check: ({ side = "", attacker = "", from, to }) =>
    `Король ${of[side]} под шахом, а ход не их: ${men[attacker]} с \`${from}\` бьёт \`${to}\`.`,
};
