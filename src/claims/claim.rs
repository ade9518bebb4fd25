//! One claim, and how its parts are read from text.

use super::stated::whole_number;
use super::{Convention, Stated, Wdl};
use crate::base::{Error, Mistake, Result, Value, quoted};
use crate::catalog::{Move, Position, without_move_number};

/// What programs and spreadsheets write where there is nothing to say.
const BLANKS: [&str; 9] = ["", "-", "–", "—", "null", "none", "na", "n/a", "nan"];
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// The parts of a claim as they were written. Those that are not given are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// The position, or a game's name for its start.
    pub position: String,
    /// The game that the position belongs to.
    pub game: String,
    /// Its value.
    pub value: String,
    /// Its value on the scale from -2 to 2, in place of `value`.
    pub wdl: String,
    /// Its distance.
    pub distance: String,
    /// Its value and distance as EPD has them: negative if the mover loses, and 0 for a draw.
    pub mate: Option<i32>,
    /// Moves that keep the value.
    pub played: Vec<String>,
    /// Moves that do not.
    pub avoided: Vec<String>,
    /// The moves of a game that throws no value away.
    pub score: String,
    /// How to read values and distances, if the format lays that down.
    pub convention: Option<Convention>,
}

impl Cells {
    /// The length of all the text.
    pub fn bytes(&self) -> usize {
        let Self { position, game, value, wdl, distance, played, avoided, score, .. } = self;
        let cells = [position, game, value, wdl, distance, score].into_iter();
        cells.chain(played).chain(avoided).map(String::len).sum()
    }

    /// The value and the distance, which can be read without the position.
    fn outcome(&self, is_mated: bool) -> Result<(Option<Stated>, Option<u32>)> {
        // A value may carry its distance, as in `win in 5`.
        let (value, inner_distance) = self.value.split_once(" in ").unwrap_or((&self.value, ""));
        let wdl = || given(&self.wdl).map(Stated::read_wdl);
        let value = given(value).map(Stated::read).or_else(wdl).transpose()?;
        if let Some(mate) = self.mate {
            return outcome_of_mate(mate, value, is_mated);
        }
        let drawn = value.is_some_and(Stated::is_draw);
        let [inner, outer] =
            [inner_distance, &self.distance].map(|text| read_distance(text, drawn));
        let distance = match (inner?, outer?) {
            (Some(inner), Some(outer)) if inner != outer => {
                return Err(Error::input(format!("it gives two distances, {inner} and {outer}")));
            }
            (inner, outer) => inner.or(outer),
        };
        let mut moves = self.played.iter().chain(&self.avoided).chain([&self.score]);
        if value.is_none() && distance.is_none() && moves.all(|cell| given(cell).is_none()) {
            return Err(self.claims_nothing());
        }
        Ok((value, distance))
    }

    fn claims_nothing(&self) -> Error {
        Error::input(match self.convention {
            Some(_) => "it claims nothing; give `dm`, `bm`, `am` or `wdl`",
            None => "it claims nothing; give a value, distance, move or score",
        })
    }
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
    /// A distance within which neither side can force a win.
    pub horizon: Option<u32>,
    /// Good moves: each keeps the value, and is a best one if there is a distance.
    pub played: Vec<Move>,
    /// Moves of which none is good in that sense.
    pub avoided: Vec<Move>,
    /// Moves from the position, none of which throws a value away.
    pub score: Vec<Move>,
    /// How to read the value and the distance, if the flags have no say.
    pub convention: Option<Convention>,
}

impl Claim {
    /// A claim that says nothing yet.
    pub fn empty(position: Position) -> Self {
        let (value, distance, horizon, convention) = Default::default();
        let (played, avoided, score) = Default::default();
        Self { position, value, distance, horizon, played, avoided, score, convention }
    }

    /// Reads a row. `game` serves where it names none.
    pub fn read(cells: &Cells, game: Option<&str>) -> Result<Self> {
        let position =
            given(&cells.position).ok_or_else(|| Error::input("the position is missing"))?;
        match Position::read(position, given(&cells.game).or(game)) {
            Ok(position) => Self::about(position, cells),
            // A row is invalid before it is unknown.
            Err(error) if why_beyond_tables(&error).is_some() => {
                cells.outcome(false).and(Err(error))
            }
            Err(error) => Err(error),
        }
    }

    /// Reads what the cells say of a position that is known already.
    pub fn about(position: Position, cells: &Cells) -> Result<Self> {
        let is_mated = cells.mate == Some(0) && position.ending() == Some(Value::Loss(0));
        let (value, distance) = cells.outcome(is_mated)?;
        let moves = |cells: &[String]| -> Result<Vec<Move>> {
            cells.iter().filter_map(|cell| given(cell)).map(|it| position.read_move(it)).collect()
        };
        let (played, avoided) = (moves(&cells.played)?, moves(&cells.avoided)?);
        let score =
            given(&cells.score).map_or(Ok(Vec::new()), |text| read_score(position, text))?;
        let has_moves = [&played, &avoided, &score].iter().any(|moves| !moves.is_empty());
        if value.is_none() && distance.is_none() && !has_moves {
            return Err(cells.claims_nothing());
        }
        let (horizon, convention) = (None, cells.convention);
        Ok(Self { position, value, distance, horizon, played, avoided, score, convention })
    }
}

/// The cause, such as `pawns`, if a game has refused a sound position because no table could hold it.
pub(super) fn why_beyond_tables(error: &Error) -> Option<String> {
    error.data().fields.get("beyond_tables")?.as_str().map(String::from)
}

fn outcome_of_mate(
    mate: i32,
    beside: Option<Stated>,
    is_mated: bool,
) -> Result<(Option<Stated>, Option<u32>)> {
    let value = Stated::Relative(match mate {
        1.. => Wdl::Win,
        0 if !is_mated && beside != Some(Stated::Relative(Wdl::Loss)) => Wdl::Draw,
        _ => Wdl::Loss,
    });
    if beside.is_some_and(|beside| beside != value) {
        let message = format!("its `wdl` contradicts its mate in {mate}; mend one of them");
        return Err(Mistake::new("two_values", message).with("mate", mate).into());
    }
    Ok((Some(value), (!value.is_draw()).then_some(mate.unsigned_abs())))
}

fn given(cell: &str) -> Option<&str> {
    // An apostrophe is how a spreadsheet is told that `1-0` is not a date.
    let text = cell.trim().trim_start_matches('\'');
    (!BLANKS.iter().any(|blank| text.eq_ignore_ascii_case(blank))).then_some(text)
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
