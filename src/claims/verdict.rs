//! Judging every row of a file, and adding up the verdicts.

use std::collections::BTreeMap;
use std::io::Read;

use super::claim::why_beyond_tables;
use super::sheet::{Sheet, WrittenClaim};
use super::{Claim, Convention, Finding, Misses, Refuted};
use crate::base::{Error, Result, Value};
use crate::catalog::pipeline::in_order;
use crate::catalog::{Position, TableId, Tablebase};
use crate::tablebase::Prober;

/// What became of one row.
#[derive(Debug)]
pub enum Verdict {
    /// The claim is true of this position, which has this value.
    True(Position, Value),
    /// The claim is false. The refutation is there if it was asked for.
    False(Option<Box<Refuted>>),
    /// A table that the claim rests on is missing or damaged, or the position has too many men.
    Unknown(Position, Error),
    /// The position is sound, but has something that the tables' rules leave out, such as pawns.
    BeyondTables {
        /// The position as it was written.
        position: String,
        /// What it has.
        error: Error,
    },
    /// The row cannot be read.
    Invalid {
        /// Its position as it was written, if it has one.
        position: String,
        /// The cause.
        error: Error,
    },
}

impl Verdict {
    /// `true`, `false`, `unknown` or `invalid`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::True(..) => "true",
            Self::False(_) => "false",
            Self::Unknown(..) | Self::BeyondTables { .. } => "unknown",
            Self::Invalid { .. } => "invalid",
        }
    }

    /// Why the claim is unknown, if it is: `missing_table`, `too_many_men`, `pawns` and the like.
    pub fn cause(&self) -> Option<String> {
        match self {
            Self::Unknown(_, Error::Input(_)) => Some("too_many_men".into()),
            Self::Unknown(_, Error::MissingTable { .. }) => Some("missing_table".into()),
            Self::Unknown(_, Error::Damaged { .. }) => Some("damaged_table".into()),
            Self::Unknown(..) => Some("unreadable_table".into()),
            Self::BeyondTables { error, .. } => why_beyond_tables(error),
            _ => None,
        }
    }
}

/// A row and its verdict.
#[derive(Debug)]
pub struct Judged {
    /// The line of the file on which the row starts, or its place in a JSON array, from 1.
    pub row: u64,
    /// The verdict.
    pub verdict: Verdict,
    misses: Misses,
}

/// How to judge a file.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    /// The tables.
    pub tablebase: &'a Tablebase,
    /// How to read values and distances.
    pub convention: Convention,
    /// The game of rows that name none.
    pub game: Option<&'a str>,
    /// Whether false claims get refutations, which cost far more than verdicts.
    pub refutes: bool,
}

impl Judge<'_> {
    /// Hands `take` the verdicts of all rows, in order, a batch at a time.
    pub fn file(
        &self,
        sheet: &mut Sheet<impl Read + Send>,
        mut take: impl FnMut(&[Judged]) -> Result<()>,
    ) -> Result<()> {
        let batches = std::iter::from_fn(|| sheet.batch().transpose());
        let judge = |prober: &mut Prober, rows: Result<Vec<WrittenClaim>>| -> Result<Vec<Judged>> {
            Ok(rows?.into_iter().map(|row| self.row(prober, row)).collect())
        };
        in_order(self.tablebase, batches, judge, |batches| {
            for judged in batches {
                take(&judged?)?;
            }
            Ok(())
        })
    }

    fn row(&self, prober: &mut Prober, written: WrittenClaim) -> Judged {
        let claims = written.cells.map_err(|error| (String::new(), error)).and_then(|cells| {
            Claim::read(&cells, self.game, self.convention).map_err(|error| (cells.position, error))
        });
        let (verdict, misses) = match claims {
            Err((position, error)) if why_beyond_tables(&error).is_some() => {
                (Verdict::BeyondTables { position, error }, Misses::default())
            }
            Err((position, error)) => (Verdict::Invalid { position, error }, Misses::default()),
            Ok(claims) => {
                let position = claims[0].position;
                (self.claims(prober, claims))
                    .unwrap_or_else(|error| (Verdict::Unknown(position, error), Misses::default()))
            }
        };
        Judged { row: written.row, verdict, misses }
    }

    /// A row is true if all its claims are. Otherwise the one with the first fault is refuted.
    fn claims(&self, prober: &mut Prober, claims: Vec<Claim>) -> Result<(Verdict, Misses)> {
        let findings = claims.into_iter().map(|claim| Finding::new(prober, claim));
        let findings = findings.collect::<Result<Vec<_>>>()?;
        let faults = findings.iter().filter_map(|it| Some((it.fault(self.convention)?, it)));
        let verdict = match faults.min_by_key(|&(fault, _)| fault) {
            None => Verdict::True(findings[0].claim.position, findings[0].value),
            Some(_) if !self.refutes => Verdict::False(None),
            Some((fault, finding)) => {
                let refuted = Refuted::new(prober, finding, fault, self.convention)?;
                Verdict::False(Some(Box::new(refuted)))
            }
        };
        Ok((verdict, Misses::of(|flags| findings.iter().any(|it| it.fault(flags).is_some()))))
    }
}

/// The verdicts of a file, added up.
#[derive(Debug, Default)]
pub struct Tally {
    /// The true claims.
    pub right: u64,
    /// The false claims.
    pub wrong: u64,
    /// The claims that lack a table.
    pub unknown: u64,
    /// How many of those each [`Verdict::cause`] has.
    pub causes: BTreeMap<String, u64>,
    /// The rows that cannot be read.
    pub invalid: u64,
    /// The false claims under each convention.
    pub misses: Misses,
    /// The tables of the unknown claims that a build would settle.
    wanted: Vec<TableId>,
}

impl Tally {
    /// Counts one row.
    pub fn add(&mut self, judged: &Judged) {
        self.misses.add(judged.misses);
        *match judged.verdict {
            Verdict::True(..) => &mut self.right,
            Verdict::False(_) => &mut self.wrong,
            Verdict::Unknown(..) | Verdict::BeyondTables { .. } => &mut self.unknown,
            Verdict::Invalid { .. } => &mut self.invalid,
        } += 1;
        if let Some(cause) = judged.verdict.cause() {
            *self.causes.entry(cause).or_default() += 1;
        }
        if let Verdict::Unknown(position, Error::MissingTable { buildable: true, .. }) =
            &judged.verdict
        {
            let table = position.table().filter(|table| !self.wanted.contains(table));
            self.wanted.extend(table);
        }
    }

    /// All rows.
    pub fn claims(&self) -> u64 {
        self.right + self.wrong + self.unknown + self.invalid
    }

    /// The fewest games whose tables would settle the claims that miss one.
    pub fn games_to_build(&self) -> Vec<String> {
        let implied = TableId::with_all_below(self.wanted.iter().flat_map(|table| table.below()));
        self.wanted.iter().filter(|table| !implied.contains(table)).map(|t| t.game()).collect()
    }
}
