//! A seeded sample that is spread over tables, turns, values and distances.
//!
//! Most random positions are won in a move or two. So candidates are sorted into strata, and the
//! strata take turns. Rare distances are found in the tables themselves: by reading blocks, and by
//! the example of each value that a header keeps.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

use super::{Filter, is_zugzwang};
use crate::base::{Progress, Result, Shuffle, Value, Wdl};
use crate::catalog::population::{Part, Population, colours_swapped};
use crate::catalog::{Move, Position, Tablebase, with_tier};
use crate::game::{Index, Side, Slot, Tier};
use crate::store::{Block, Unpacker};
use crate::tablebase::{OpenTable, Prober};

/// The most blocks of a table that are read, and the fewest legal positions that are drawn from it.
const BLOCKS_READ: usize = 512;
const LEGAL_DRAWN: usize = 3000;
/// Candidates are gathered for this many times a stratum's fair share, since some strata are thin.
const SURPLUS: usize = 4;
/// Bounds on memory: the candidates kept for a table, and for one value in one of its planes.
const MOST_FOR_TABLE: usize = 50_000;
const MOST_FOR_VALUE: usize = 1000;
const LEVELS: usize = 6;
/// The search for positions to fill a sample gives up after so many in a row fail the filter.
const MOST_MISSES: u32 = 1 << 18;
const CACHE_BYTES: usize = 20 << 20;

/// A position to ask about, and which of the population's parts it is in.
pub type Question = (usize, Position);

/// At most `size` different positions that pass the filter, the smallest first.
pub fn sample(
    tablebase: &Tablebase,
    population: &Population,
    filter: &Filter,
    size: usize,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Question>> {
    let prober = &mut tablebase.prober(CACHE_BYTES);
    let (mut random, parts) = (Rng::with_seed(seed), population.parts());
    let share = MOST_FOR_TABLE.min(SURPLUS * size.div_ceil(parts.len()));
    progress.begin("choosing positions", Some(parts.len() as u64));
    let mut by_table = Vec::new();
    for (nth, part) in parts.iter().enumerate() {
        let held = part.table.held_in(tablebase.files()).unwrap_or(part.table);
        let mut candidates = with_tier!(held, tier => {
            stored_candidates(&*tablebase.table(tier)?, share, &mut random)
        })?;
        if held.holds_open_starts() {
            add_mid_turns(prober, &mut candidates, &mut random)?;
        }
        if part.swaps_colours {
            candidates.iter_mut().for_each(|it| *it = either_colour(population, *it, &mut random));
        }
        candidates.retain(|position| population.admits(position));
        let stored = candidates.len();
        candidates.extend(legal_candidates(population, part, random.u64(..), share));

        let mut rated = Vec::new();
        for (place, position) in candidates.into_iter().enumerate() {
            progress.go_on()?;
            if let Some(value) = filter.value_if_admitted(prober, &position)? {
                rated.push(Candidate::new(prober, position, value, place < stored)?);
            }
        }
        random.shuffle(&mut rated);
        let spread = spread(rated, 0, &mut random).into_iter().take(share);
        by_table.push(spread.map(|candidate| (nth, candidate.position)).collect());
        progress.advance(1);
    }

    // Any position will do to fill what the strata leave, so a small game is covered whole.
    let any = Shuffle::new(population.numbers(), seed)
        .all()
        .filter_map(|number| Some((population.part_of(number), population.position(number)?)));
    let mut seen = HashSet::new();
    let fresh = take_turns(by_table, &mut random).into_iter().chain(any);
    let (mut chosen, mut misses) = (Vec::new(), 0);
    for (part, position) in fresh {
        progress.go_on()?;
        match filter.value_if_admitted(prober, &position)? {
            Some(value) if seen.insert(position) => {
                chosen.push((smallness(part, value), (part, position)));
                misses = 0;
            }
            Some(_) => {}
            None => misses += 1,
        }
        if chosen.len() == size || misses == MOST_MISSES {
            break;
        }
    }
    chosen.sort_by_key(|&(size, _)| size);
    Ok(chosen.into_iter().map(|(_, question)| question).collect())
}

/// Orders positions by their men, and then by how long they take, with draws last.
pub fn smallness(part: usize, value: Value) -> (usize, u32) {
    (part, value.distance().unwrap_or(u32::MAX))
}

/// The position or its twin with the colours swapped: at random, unless only one is admitted.
fn either_colour(population: &Population, position: Position, random: &mut Rng) -> Position {
    let mut twins = [position, colours_swapped(position)];
    random.shuffle(&mut twins);
    twins.into_iter().find(|twin| population.admits(twin)).unwrap_or(position)
}

/// Positions drawn evenly from all of a table's, which may have no entry or be turned any way.
fn legal_candidates(
    population: &Population,
    part: &Part,
    seed: u64,
    share: usize,
) -> impl Iterator<Item = Position> {
    let (first, len) = (part.numbers.start, part.numbers.end - part.numbers.start);
    let numbers = Shuffle::new(len, seed).all().map(move |number| first + number);
    numbers.filter_map(|number| population.position(number)).take(share.max(LEGAL_DRAWN))
}

/// Some positions for each value that each plane of a table holds.
fn stored_candidates<T: Tier<Position: Into<Position>>>(
    open: &OpenTable<T>,
    share: usize,
    random: &mut Rng,
) -> Result<Vec<Position>> {
    let table = &open.table;
    let kept = MOST_FOR_VALUE.min(share.div_ceil(table.planes()));
    // For each plane and code: how many slots were met, and an even sample of them.
    let mut reservoirs = BTreeMap::<_, (usize, Vec<u64>)>::new();
    for (plane, tallies) in table.summary().planes.iter().enumerate() {
        let examples = tallies.iter().filter(|tally| tally.example < table.slots());
        reservoirs.extend(examples.map(|tally| ((plane, tally.code), (1, vec![tally.example]))));
    }
    let (mut unpacker, mut block) = (Unpacker::default(), Block::default());
    for first in random.choose_multiple(table.block_starts(), BLOCKS_READ) {
        table.unpack(table.place(first), &mut unpacker, &mut block)?;
        for (index, code) in (first.index..).zip(block.codes()) {
            let (met, slots) = reservoirs.entry((first.plane, code.0)).or_default();
            *met += 1;
            if slots.len() < kept {
                slots.push(index);
            } else if let Some(replaced) = slots.get_mut(random.usize(..*met)) {
                *replaced = index;
            }
        }
    }
    let slots = reservoirs.into_iter().flat_map(|((plane, _), (_, indices))| {
        indices.into_iter().map(move |index| Slot { plane, index })
    });
    Ok(slots.filter_map(|slot| open.index.position(slot)).map(Into::into).collect())
}

/// Adds, to starts of turns, the positions that best quiet moves lead to within the turn. A table of
/// open starts has none of those, and few random ones take long.
fn add_mid_turns(
    prober: &mut Prober,
    positions: &mut Vec<Position>,
    random: &mut Rng,
) -> Result<()> {
    let mut next = 0;
    while let Some(position) = positions.get(next).copied() {
        next += 1;
        if position.turn().0 > 1 {
            let value = prober.probe(&position)?;
            let mut moves = position.moves();
            random.shuffle(&mut moves);
            for played in moves.into_iter().filter(|played| !played.is_capture()) {
                if prober.probe(&played.after())?.before_move(false) == value {
                    positions.push(played.after());
                    break;
                }
            }
        }
    }
    Ok(())
}

struct Candidate {
    position: Position,
    /// Its stratum at each level, from the coarsest.
    strata: [u32; LEVELS],
}

impl Candidate {
    fn new(prober: &mut Prober, position: Position, value: Value, stored: bool) -> Result<Self> {
        let length = match value.distance() {
            Some(distance) => distance,
            None => kind_of_draw(prober, &position)? as u32,
        };
        let strata = [
            position.turn().0,
            Wdl::from(value) as u32,
            length,
            is_zugzwang(prober, &position, value)?.into(),
            stored.into(),
            (position.side() == Side::White).into(),
        ];
        Ok(Self { position, strata })
    }
}

/// Draws have no distance to tell them apart. Endless ones are among the quiet.
enum Draw {
    Stalemate,
    ByCapture,
    Quiet,
}

fn kind_of_draw(prober: &mut Prober, position: &Position) -> Result<Draw> {
    for capture in position.moves().into_iter().filter(Move::is_capture) {
        if prober.probe(&capture.after())? == Value::Draw {
            return Ok(Draw::ByCapture);
        }
    }
    Ok(if position.ending().is_some() { Draw::Stalemate } else { Draw::Quiet })
}

/// Orders candidates so that any first few are spread evenly over the strata from this level on.
fn spread(candidates: Vec<Candidate>, level: usize, random: &mut Rng) -> Vec<Candidate> {
    if level == LEVELS {
        return candidates;
    }
    let mut strata = BTreeMap::<_, Vec<_>>::new();
    for candidate in candidates {
        strata.entry(candidate.strata[level]).or_default().push(candidate);
    }
    let strata = strata.into_values().map(|stratum| spread(stratum, level + 1, random)).collect();
    take_turns(strata, random)
}

/// The first of each list, then the second of each, and so on, with the lists in a random order.
fn take_turns<T>(mut lists: Vec<Vec<T>>, random: &mut Rng) -> Vec<T> {
    random.shuffle(&mut lists);
    let mut all: Vec<_> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    all.sort_by_key(|&(round, _)| round);
    all.into_iter().map(|(_, item)| item).collect()
}
