//! One claim, and how its parts are read from text.

use std::borrow::Cow;

use crate::base::{Error, Result, Value, quoted};
use crate::catalog::{Move, Position, without_move_number};

/// What programs and spreadsheets write where there is nothing to say.
const BLANKS: [&str; 9] = ["", "-", "–", "—", "null", "none", "na", "n/a", "nan"];
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// A value without its distance, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Wdl {
    /// The side to move loses
    Loss,
    /// Neither side can force a win
    Draw,
    /// The side to move wins
    Win,
}

impl Wdl {
    /// The same result as the other side sees it.
    pub fn opposite(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl From<Value> for Wdl {
    fn from(value: Value) -> Self {
        match value {
            Value::Win(_) => Self::Win,
            Value::Draw => Self::Draw,
            Value::Loss(_) => Self::Loss,
        }
    }
}

/// A value as somebody wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stated {
    /// Such as `win` or `-1`, whose meaning depends on the perspective.
    Relative(Wdl),
    /// Such as `1-0`, which is always White's view.
    ForWhite(Wdl),
}

impl Stated {
    /// Reads a value in any of its spellings.
    pub fn read(text: &str) -> Result<Self> {
        let word = whole_number(text).to_lowercase().replace(['−', '–', '—', ':'], "-");
        Ok(match word.replace(char::is_whitespace, "").as_str() {
            "win" | "wins" | "won" | "w" | "1" | "+1" | "выигрыш" | "победа" => {
                Self::Relative(Wdl::Win)
            }
            "draw" | "drawn" | "tie" | "d" | "0" | "-0" | "=" | "ничья" => {
                Self::Relative(Wdl::Draw)
            }
            "loss" | "lose" | "loses" | "lost" | "l" | "-1" | "проигрыш" | "поражение" => {
                Self::Relative(Wdl::Loss)
            }
            "1-0" | "white" | "whitewins" => Self::ForWhite(Wdl::Win),
            "1/2-1/2" | "½-½" | "0.5-0.5" | "0,5-0,5" => Self::ForWhite(Wdl::Draw),
            "0-1" | "black" | "blackwins" => Self::ForWhite(Wdl::Loss),
            "0.5" | "0,5" | "1/2" | "½" => {
                return Err(Error::input(format!(
                    "the value {} is ambiguous: on its scale 0 is a loss, but here 0 is a draw; \
                     write win, draw and loss",
                    quoted(text)
                )));
            }
            _ => {
                return Err(Error::input(format!(
                    "{} is not a value; write win, draw or loss, 1, 0 or -1, \
                     or 1-0, 1/2-1/2 or 0-1",
                    quoted(text)
                )));
            }
        })
    }

    fn is_draw(self) -> bool {
        matches!(self, Self::Relative(Wdl::Draw) | Self::ForWhite(Wdl::Draw))
    }
}

/// The parts of a claim as text. Those that are not given are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// The position, or a game's name for its start.
    pub position: String,
    /// The game that the position belongs to.
    pub game: String,
    /// Its value.
    pub value: String,
    /// Its distance.
    pub distance: String,
    /// A move that keeps the value.
    pub played: String,
    /// The moves of a game that throws no value away.
    pub score: String,
}

/// What somebody says of one position.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The position.
    pub position: Position,
    /// Its value.
    pub value: Option<Stated>,
    /// Its distance, in the claimant's unit.
    pub distance: Option<u32>,
    /// A move that keeps the value, and is a best one if there is a distance.
    pub played: Option<Move>,
    /// Moves from the position, none of which throws a value away.
    pub score: Vec<Move>,
}

impl Claim {
    /// Reads a row. `game` serves where it names none.
    pub fn read(cells: &Cells, game: Option<&str>) -> Result<Self> {
        let position =
            given(&cells.position).ok_or_else(|| Error::input("the position is missing"))?;
        let game = given(&cells.game).or(game);
        let position = Position::read(position, game)?;
        Self::about(position, cells)
    }

    /// Reads what the cells say of a position that is known already.
    pub fn about(position: Position, cells: &Cells) -> Result<Self> {
        // A value may carry its distance, as in `win in 5`.
        let (value, inner_distance) = cells.value.split_once(" in ").unwrap_or((&cells.value, ""));
        let value = given(value).map(Stated::read).transpose()?;
        let drawn = value.is_some_and(Stated::is_draw);
        let [inner, outer] =
            [inner_distance, &cells.distance].map(|text| read_distance(text, drawn));
        let distance = match (inner?, outer?) {
            (Some(inner), Some(outer)) if inner != outer => {
                return Err(Error::input(format!("it gives two distances, {inner} and {outer}")));
            }
            (inner, outer) => inner.or(outer),
        };
        let played = given(&cells.played).map(|text| position.read_move(text)).transpose()?;
        let score =
            given(&cells.score).map_or(Ok(Vec::new()), |text| read_score(position, text))?;
        if value.is_none() && distance.is_none() && played.is_none() && score.is_empty() {
            return Err(Error::input("it claims nothing; give a value, distance, move or score"));
        }
        Ok(Self { position, value, distance, played, score })
    }
}

fn given(cell: &str) -> Option<&str> {
    // An apostrophe is how a spreadsheet is told that `1-0` is not a date.
    let text = cell.trim().trim_start_matches('\'');
    (!BLANKS.iter().any(|blank| text.eq_ignore_ascii_case(blank))).then_some(text)
}

/// Makes `10` of `10.`, `10.0`, `10,00` or `1.0E+01`. `1.000` is left, since it may be a thousand.
fn whole_number(text: &str) -> Cow<'_, str> {
    let scientific = text.contains(['e', 'E']).then(|| text.parse::<f64>().ok()).flatten();
    match (scientific, text.split_once(['.', ','])) {
        (Some(number), _) => number.to_string().into(),
        (_, Some((whole, "" | "0" | "00"))) => whole.into(),
        _ => text.into(),
    }
}

fn read_distance(cell: &str, drawn: bool) -> Result<Option<u32>> {
    let Some(text) = given(cell) else { return Ok(None) };
    match (&*whole_number(text), drawn) {
        ("0" | "-1" | "inf" | "∞" | "#N/A", true) => Ok(None),
        (_, true) => Err(Error::input(format!(
            "a draw has no distance, but {} is given; leave it out",
            quoted(text)
        ))),
        (number, false) => number.parse().map(Some).map_err(|_| {
            Error::input(format!(
                "{} is not a distance; write a whole number with no sign, such as 7",
                quoted(text)
            ))
        }),
    }
}

/// Reads the moves of a game, and passes over move numbers, `{comments}` and a result.
fn read_score(mut position: Position, text: &str) -> Result<Vec<Move>> {
    let mut pieces = text.split('{');
    let mut bare = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let unclosed = || Error::input("a comment in the score is not closed; add `}`");
        bare = bare + " " + piece.split_once('}').ok_or_else(unclosed)?.1;
    }
    let mut score = Vec::new();
    for word in bare.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';')) {
        let word = without_move_number(word);
        if !word.is_empty() && !RESULTS.contains(&word) {
            let played = position.read_move(word).map_err(|error| {
                error.reworded(|why| format!("move {} of the score: {why}", score.len() + 1))
            })?;
            position = played.after();
            score.push(played);
        }
    }
    Ok(score)
}
