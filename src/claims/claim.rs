//! One claim, and how its parts are read from text.

use super::outcome::{Outcome, expect_agreement};
use super::stated::whole_number;
use super::{Convention, Stated, looks, score};
use crate::base::{Error, Result, Value, quoted};
use crate::catalog::{Move, Position};

/// What programs and spreadsheets write where there is nothing to say.
const BLANKS: [&str; 9] = ["", "-", "–", "—", "null", "none", "na", "n/a", "nan"];

/// The parts of a claim as they were written. Those that are not given are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// The position, or a game's name for its start.
    pub position: String,
    /// The game that the position belongs to.
    pub game: String,
    /// Its value.
    pub value: String,
    /// Its value on the scale from -2 to 2.
    pub wdl: String,
    /// Its distance.
    pub distance: String,
    /// Moves that keep the value.
    pub played: Vec<String>,
    /// Moves that do not.
    pub avoided: Vec<String>,
    /// The moves of a game that throws no value away.
    pub score: String,
    /// The parts that other programs write, such as `dtm` and `pv`, each with its name.
    pub further: Vec<(&'static str, String)>,
    /// The cells that are not read, each with its name.
    pub unread: Vec<(String, String)>,
    /// How to read values and distances, if the format lays that down.
    pub convention: Option<Convention>,
}

impl Cells {
    /// The length of all the text.
    pub fn bytes(&self) -> usize {
        let Self { position, game, value, wdl, distance, played, avoided, score, .. } = self;
        let cells = [position, game, value, wdl, distance, score].into_iter();
        let further = self.further.iter().map(|(_, cell)| cell);
        let unread = self.unread.iter().flat_map(|(name, cell)| [name, cell]);
        cells.chain(played).chain(avoided).chain(further).chain(unread).map(String::len).sum()
    }

    /// All that is said of the value and the distance, which can be read without the position.
    /// The first is the one that the moves go with.
    fn outcomes(&self, is_mated: bool) -> Result<Vec<Outcome>> {
        let mut outcomes = self.plain_outcomes()?;
        for (name, text) in &self.further {
            // The winner of a game need not have been winning at its start.
            if *name != "winner" || given(&self.score).is_none() {
                outcomes.extend(Outcome::read(name, text, is_mated)?);
            }
        }
        // The sign of a `dtz` is judged, but is too little to pass a row on.
        let signs = self.further.iter().filter(|(name, _)| *name == "dtz").count();
        let mut moves = self.played.iter().chain(&self.avoided).chain([&self.score]);
        if outcomes.len() == signs
            && moves.all(|cell| given(cell).is_none())
            && self.further.iter().all(|(name, _)| !matches!(*name, "pv" | "moves"))
        {
            return Err(self.claims_nothing());
        }
        outcomes.sort_by_key(|outcome| outcome.distance.is_none());
        Ok(outcomes)
    }

    /// What `value`, `distance` and `wdl` say.
    fn plain_outcomes(&self) -> Result<Vec<Outcome>> {
        // A value may carry its distance, as in `win in 5`.
        let words: Vec<_> = self.value.split_whitespace().collect();
        let (value, inner_distance) = match &words[..] {
            [value @ .., link, distance] if link.eq_ignore_ascii_case("in") => (value, *distance),
            value => (value, ""),
        };
        let mut wdl = given(&self.wdl).map(Stated::read_wdl).transpose()?;
        let value = given(&value.join(" ")).map(Stated::read).transpose()?.or_else(|| wdl.take());
        let drawn = value.is_some_and(Stated::is_draw);
        let [inner, outer] =
            [inner_distance, &self.distance].map(|text| read_distance(text, drawn));
        let distance = match (inner?, outer?) {
            (Some(inner), Some(outer)) if inner != outer => {
                return Err(Error::input(format!("it gives two distances, {inner} and {outer}")));
            }
            (inner, outer) => inner.or(outer),
        };
        let given = [(value, distance), (wdl, None)].into_iter().filter(|it| *it != (None, None));
        let convention = self.convention;
        Ok(given
            .map(|(value, distance)| Outcome { value, distance, convention, mate: None })
            .collect())
    }

    fn claims_nothing(&self) -> Error {
        Error::input(match self.convention {
            Some(_) => "it claims nothing; give `dm`, `bm`, `am`, `pv`, `wdl` or a mate's `ce`",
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

    /// Reads all the claims of a row. `game` serves where it names none.
    pub fn read(cells: &Cells, game: Option<&str>, flags: Convention) -> Result<Vec<Self>> {
        let position =
            given(&cells.position).ok_or_else(|| Error::input("the position is missing"))?;
        let position = match read_position(position, given(&cells.game).or(game)) {
            // A row is invalid before it is unknown.
            Err(error) if why_beyond_tables(&error).is_some() => {
                return cells.outcomes(false).and(Err(error));
            }
            position => position?,
        };
        for (name, cell) in &cells.unread {
            looks::expect_no_claim(name, cell, &position, given(&cells.score).is_some())?;
        }
        let outcomes = cells.outcomes(position.ending() == Some(Value::Loss(0)))?;
        expect_agreement(&outcomes, position.side(), flags)?;

        let mut claims = vec![Self::with_moves(position, cells, &outcomes)?];
        claims.extend(outcomes.iter().skip(1).map(|&outcome| Self::of(position, outcome)));
        for (name, text) in &cells.further {
            let nothing = Self { convention: cells.convention, ..Self::empty(position) };
            claims.push(match *name {
                "pv" => Self { score: score::read(position, text)?, ..nothing },
                "moves" => Self { played: read_choices(position, text)?, ..nothing },
                _ => continue,
            });
        }
        claims.retain(|claim| !claim.is_empty());
        if claims.is_empty() { Err(cells.claims_nothing()) } else { Ok(claims) }
    }

    /// Reads a value, a distance and moves, for a position that is known already.
    pub fn about(position: Position, cells: &Cells) -> Result<Self> {
        Self::with_moves(position, cells, &cells.plain_outcomes()?)
    }

    fn of(position: Position, Outcome { value, distance, convention, .. }: Outcome) -> Self {
        Self { value, distance, convention, ..Self::empty(position) }
    }

    fn with_moves(position: Position, cells: &Cells, outcomes: &[Outcome]) -> Result<Self> {
        let moves = |cells: &[String]| -> Result<Vec<Move>> {
            cells.iter().filter_map(|cell| given(cell)).map(|it| position.parse_move(it)).collect()
        };
        let (played, avoided) = (moves(&cells.played)?, moves(&cells.avoided)?);
        let score = given(&cells.score).map_or(Ok(Vec::new()), |it| score::read(position, it))?;
        let none = Outcome { convention: cells.convention, ..Outcome::default() };
        let outcome = outcomes.first().copied().unwrap_or(none);
        Ok(Self { played, avoided, score, ..Self::of(position, outcome) })
    }

    fn is_empty(&self) -> bool {
        let moves = [&self.played, &self.avoided, &self.score];
        self.value.is_none() && self.distance.is_none() && moves.iter().all(|it| it.is_empty())
    }
}

/// Reads a position, and plays the `moves` after it, as UCI's `position fen … moves …` does.
fn read_position(text: &str, game: Option<&str>) -> Result<Position> {
    // A vector that grows takes a lock of the allocator, for which the threads then wait.
    let mut words = Vec::with_capacity(16);
    words.extend(text.split_whitespace().skip_while(|word| is_command(word)));
    let length = words.iter().take_while(|word| !word.eq_ignore_ascii_case("moves")).count();
    let start = Position::parse(&words[..length].join(" "), game)?;
    words.iter().skip(length + 1).try_fold(start, |position, word| {
        let played = position.parse_move(word);
        Ok(played.map_err(|it| it.reworded(|why| format!("after `moves`, {why}")))?.after())
    })
}

/// The words that an engine's command puts before a position.
pub(super) fn is_command(word: &str) -> bool {
    word.eq_ignore_ascii_case("position") || word.eq_ignore_ascii_case("fen")
}

/// Reads `moves` as `export` writes it: each is played from the position itself.
fn read_choices(position: Position, text: &str) -> Result<Vec<Move>> {
    let hint = |why: &str| format!("{why}; if `moves` holds a game, call it `score`");
    score::words(text)
        .map(|word| position.parse_move(word).map_err(|it| it.reworded(hint)))
        .collect()
}

/// The cause, such as `pawns`, if a game has refused a sound position because no table could hold it.
pub(super) fn why_beyond_tables(error: &Error) -> Option<String> {
    error.data().fields.get("beyond_tables")?.as_str().map(String::from)
}

/// A cell's text, unless it says nothing.
pub(super) fn given(cell: &str) -> Option<&str> {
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
