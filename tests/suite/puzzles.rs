//! `puzzles`, held against a plain search that has the referees' rules and no table.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::Path;

use knightbreak::unstable::game::{Numbering, Rules, Tier};
use knightbreak::unstable::games::cube::{self, CubeReferee, Geometry, Scene};
use knightbreak::unstable::games::knights::{self, KnightReferee, KnightState, Variant};
use knightbreak::{Position, Side};
use serde_json::Value;

use crate::support::{json_failure, json_lines, knightbreak, open_tables, shared_tables, text};

/// A game by whole turns.
trait Referee {
    type State: Copy + Eq + Hash;

    fn read(&self, position: &Position) -> Self::State;
    /// Where each turn may end, once each.
    fn turns(&self, state: Self::State) -> HashSet<Self::State>;
    fn winner(&self, state: Self::State) -> Option<Side>;
}

impl Referee for KnightReferee {
    type State = KnightState;

    fn read(&self, position: &Position) -> KnightState {
        self.state(&position.to_string().parse().unwrap())
    }

    fn turns(&self, state: KnightState) -> HashSet<KnightState> {
        let mut ends = HashSet::new();
        for after in self.jumps(state).map(|jump| self.play(state, jump)) {
            if after.side != state.side || self.ending(after).is_some() {
                ends.insert(after);
            } else {
                ends.extend(self.turns(after));
            }
        }
        ends
    }

    fn winner(&self, state: KnightState) -> Option<Side> {
        match self.ending(state)? {
            knightbreak::Value::Win(_) => Some(state.side),
            knightbreak::Value::Loss(_) => Some(state.side.opponent()),
            knightbreak::Value::Draw => None,
        }
    }
}

struct Cube(Geometry, CubeReferee);

impl Referee for Cube {
    type State = cube::Position;

    fn read(&self, position: &Position) -> cube::Position {
        cube::Position::read(self.0, &position.to_string()).unwrap()
    }

    fn turns(&self, state: cube::Position) -> HashSet<cube::Position> {
        let (scene, mover) = (Scene::new(state.men()), state.side());
        let mut ends: Vec<_> = self.1.quiet_moves(scene, mover).collect();
        self.1.captures(&scene, mover, |after| ends.push(after));
        ends.iter().map(|after| self.1.position(after, mover.opponent())).collect()
    }

    fn winner(&self, state: cube::Position) -> Option<Side> {
        let is_check = self.1.in_check(&Scene::new(state.men()), state.side());
        (is_check && self.turns(state).is_empty()).then(|| state.side().opponent())
    }
}

/// Minimax for White, which remembers what it has found.
struct Search<R: Referee> {
    referee: R,
    wins: HashMap<(R::State, u32), bool>,
}

impl<R: Referee> Search<R> {
    fn new(referee: R) -> Self {
        Self { referee, wins: HashMap::new() }
    }

    /// Whether White, to move, wins within so many turns.
    fn wins(&mut self, state: R::State, turns: u32) -> bool {
        if let Some(&known) = self.wins.get(&(state, turns)) {
            return known;
        }
        let wins =
            turns > 0 && self.referee.turns(state).into_iter().any(|it| self.solves(it, turns));
        self.wins.insert((state, turns), wins);
        wins
    }

    /// Whether a first turn that ends here wins within so many.
    fn solves(&mut self, after: R::State, turns: u32) -> bool {
        let is_won = self.referee.winner(after) == Some(Side::White);
        if is_won || turns == 1 {
            return is_won;
        }
        let replies = self.referee.turns(after);
        !replies.is_empty() && replies.into_iter().all(|it| self.wins(it, turns - 1))
    }

    fn keys(&mut self, start: R::State, turns: u32) -> Vec<R::State> {
        self.referee.turns(start).into_iter().filter(|&it| self.solves(it, turns)).collect()
    }

    /// Each first turn that has one defence, and no reply that wins, with that defence.
    fn tries(&mut self, start: R::State, turns: u32) -> HashSet<(R::State, R::State)> {
        let mut tries = HashSet::new();
        for first in self.referee.turns(start) {
            let replies = self.referee.turns(first);
            if replies.iter().all(|&it| self.referee.winner(it).is_none()) {
                let holding = replies.into_iter().filter(|&it| !self.wins(it, turns - 1));
                if let [defence] = holding.take(2).collect::<Vec<_>>()[..] {
                    tries.insert((first, defence));
                }
            }
        }
        tries
    }

    /// Holds all that a puzzle says of its turns against the search, and gives its tries' number.
    fn prove(&mut self, puzzle: &Value) -> usize {
        let (start, turns) = (position(puzzle), puzzle["turns"].as_u64().unwrap() as u32);
        let state = self.referee.read(&start);
        assert!(!self.wins(state, turns - 1), "{puzzle}");
        let key = self.referee.read(&played(start, &puzzle["key"]));
        assert!(self.keys(state, turns) == [key], "{puzzle}");

        let solution = puzzle["solution"].as_array().unwrap();
        let whole_turns: Vec<_> = solution.chunks(turn_length(&start)).collect();
        assert_eq!(whole_turns.len() as u32, 2 * turns - 1, "{puzzle}");
        assert_eq!(Value::from(whole_turns[0]), puzzle["key"]);
        let (mut now, mut duals) = (start, 0);
        for (nth, turn) in (0..).zip(whole_turns) {
            let after = played(now, &turn.into());
            let [from, to] = [now, after].map(|it| self.referee.read(&it));
            assert!(self.referee.turns(from).contains(&to), "{puzzle}");
            duals += u32::from(nth % 2 == 0 && self.keys(from, turns - nth / 2).len() > 1);
            now = after;
        }
        assert_eq!(self.referee.winner(self.referee.read(&now)), Some(Side::White), "{puzzle}");
        // With more moves a turn, the search would take a last turn that dawdles for a dual.
        assert!(turn_length(&start) > 1 || puzzle["duals"] == duals, "{puzzle}");

        let told = puzzle["tries"].as_array().unwrap().iter().map(|it| {
            let first = played(start, &it["moves"]);
            (self.referee.read(&first), self.referee.read(&played(first, &it["defence"])))
        });
        let told: HashSet<_> = told.collect();
        assert!(turns == 1 || told == self.tries(state, turns), "{puzzle}");
        told.len()
    }
}

fn position(puzzle: &Value) -> Position {
    Position::parse(puzzle["position"].as_str().unwrap(), puzzle["game"].as_str()).unwrap()
}

fn turn_length(position: &Position) -> usize {
    position.to_string().parse::<knights::Position>().map_or(1, |it| it.jumps as usize)
}

fn played(start: Position, moves: &Value) -> Position {
    let moves = moves.as_array().unwrap().iter();
    moves.fold(start, |now, text| now.parse_move(text.as_str().unwrap()).unwrap().after())
}

fn puzzles(tables: &Path, args: &str) -> Vec<Value> {
    json_lines(tables, &Vec::from_iter(["puzzles"].into_iter().chain(args.split(' '))))
}

fn knight_search(game: &str) -> Search<KnightReferee> {
    let tier = game.parse::<Variant>().unwrap().tiers().next().unwrap();
    Search::new(KnightReferee::new(tier.board, tier.jumps))
}

#[test]
fn a_plain_search_proves_the_puzzles_of_knight_break() {
    for (game, turns) in [("4x5", 4), ("4x5j2", 3), ("3x6r2j3", 2)] {
        let found = puzzles(shared_tables(&[game]), &format!("{game} --turns {turns} --count 8"));
        assert_eq!(found.len(), 8);
        let mut search = knight_search(game);
        assert!(found.iter().map(|it| search.prove(it)).sum::<usize>() > 0, "{game}");
    }
}

#[test]
fn a_plain_search_proves_the_puzzles_of_the_cube_and_chess() {
    for (game, turns) in [("km1:KQvK", 3), ("km2:KQvK", 1), ("chess:KRvK", 3)] {
        let found = puzzles(shared_tables(&[game]), &format!("{game} --turns {turns} --count 4"));
        assert_eq!(found.len(), 4, "{game}");
        let geometry = Geometry::from_name(found[0]["game"].as_str().unwrap()).unwrap();
        let mut search = Search::new(Cube(geometry, CubeReferee::new(geometry)));
        found.iter().for_each(|it| _ = search.prove(it));
    }
}

#[test]
fn all_puzzles_come_once_when_there_are_too_few() {
    for (game, most_turns) in [("4x4k3", 4), ("3x5k3j2", 3), ("3x5k3j3", 2)] {
        let mut search = knight_search(game);
        let mut starts = Vec::new();
        for tier in game.parse::<Variant>().unwrap().tiers() {
            let legal = tier.numbering();
            starts
                .extend((0..legal.numbers()).flat_map(|it| legal.position(tier.planes() - 1, it)));
        }
        for turns in 1..=most_turns {
            let is_puzzle = |start: &&knights::Position| {
                let state = search.referee.state(start);
                !search.wins(state, turns - 1) && search.keys(state, turns).len() == 1
            };
            let plain: HashSet<_> = starts.iter().filter(is_puzzle).copied().collect();
            let found =
                puzzles(shared_tables(&[game]), &format!("{game} --turns {turns} --count 99999"));
            let found = found.iter().map(|it| it["position"].as_str().unwrap().parse().unwrap());
            let found: Vec<_> = found
                .flat_map(|it: knights::Position| HashSet::from([it, it.mirrored()]))
                .collect();
            assert!(!plain.is_empty(), "{game} in {turns}");
            assert_eq!(found.len(), plain.len(), "{game} in {turns}");
            assert!(HashSet::from_iter(found) == plain, "{game} in {turns}");
        }
    }
    let args = ["puzzles", "4x4", "--turns", "9", "--count", "1000"];
    let done = knightbreak(shared_tables(&["4x4"])).args(args).assert().success();
    let (rows, said) = (&done.get_output().stdout, &done.get_output().stderr);
    let count = String::from_utf8_lossy(rows).lines().count() - 1;
    assert!(String::from_utf8_lossy(said).contains(&format!("all there is: {count} puzzle")));
}

#[test]
fn an_ending_with_like_sides_gives_no_puzzle_twice() {
    let found = puzzles(shared_tables(&["chess:KNvKN"]), "chess:KNvKN --turns 1 --count 1000");
    let mut seen = HashSet::new();
    for puzzle in &found {
        let start = cube::Position::read(Geometry::Chess, puzzle["position"].as_str().unwrap());
        let images = start.unwrap().images();
        assert!(images[0].side() == Side::White && images.iter().all(|it| !seen.contains(it)));
        seen.extend(images);
    }
    assert!((1..1000).contains(&found.len()));
}

#[test]
fn the_seed_alone_fixes_the_set_and_a_larger_starts_with_a_smaller() {
    let (calm, open) = (shared_tables(&["4x5j2"]), open_tables(&["4x5j2"]));
    let many = puzzles(open, "4x5j2 --turns 3 --count 40 --seed 5");
    assert_eq!(many.len(), 40);
    assert_eq!(many, puzzles(calm, "4x5j2 --turns 3 --count 40 --seed 5"));
    assert_eq!(many[..3], puzzles(open, "4x5j2 --turns 3 --count 3 --seed 5"));
    assert_ne!(many[..3], puzzles(open, "4x5j2 --turns 3 --count 3 --seed 6"));
}

#[test]
fn keys_are_quiet_or_waiting_as_the_referee_sees_them() {
    let (mut search, mut met) = (knight_search("4x4"), HashSet::new());
    for puzzle in puzzles(shared_tables(&["4x4"]), "4x4 --turns 3 --count 99999") {
        let start = search.referee.read(&position(&puzzle));
        let after = search.referee.read(&played(position(&puzzle), &puzzle["key"]));
        let is_calm = [start, after].iter().all(|&it| search.referee.is_calm(it));
        let quiet = is_calm && after.mover == start.waiter;
        let waiting = !search.wins(search.referee.after_jump(after), 2);
        assert!(puzzle["quiet"] == quiet && puzzle["waiting"] == waiting, "{puzzle}");
        assert_eq!(puzzle["men"], 2 * start.mover.count_ones());
        met.insert((quiet, waiting));
    }
    assert_eq!(met.len(), 4);
    let first = puzzles(shared_tables(&["4x4"]), "4x4 --turns 3");
    assert!(first.iter().all(|it| it["quiet"] == true));
}

#[test]
fn filters_keep_and_sorting_orders_by_the_measures() {
    let find = |flags: &str| puzzles(shared_tables(&["4x4"]), &format!("4x4 --turns 4 {flags}"));
    let all = find("--count 99999");
    let tries = |it: &Value| it["tries"].as_array().unwrap().len();
    type Keeps<'a> = &'a dyn Fn(&Value) -> bool;
    let filters: [(&str, Keeps); 5] = [
        ("--quiet", &|it| it["quiet"] == true),
        ("--waiting", &|it| it["waiting"] == true),
        ("--tries 2..", &|it| tries(it) >= 2),
        ("--duals 0", &|it| it["duals"] == 0),
        ("--men 6", &|it| it["men"] == 6),
    ];
    for (flag, keeps) in filters {
        let expected: HashSet<_> = all.iter().filter(|it| keeps(it)).cloned().collect();
        assert!((1..all.len()).contains(&expected.len()), "{flag}");
        assert_eq!(find(&format!("--count 99999 {flag}")).len(), expected.len(), "{flag}");
        assert!(find(flag).iter().all(keeps), "{flag}");
    }
    let mut best = all[..100].to_vec();
    best.sort_by_key(|it| (it["duals"].as_u64(), std::cmp::Reverse(tries(it))));
    assert_eq!(find("--count 10 --among 100 --sort duals,tries"), best[..10]);
}

#[test]
fn a_sheet_has_each_diagram_and_then_each_solution_in_its_language() {
    let tables = shared_tables(&["chess:KRvK"]);
    let args = ["puzzles", "chess:KRvK", "--turns", "2", "--count", "3", "--format"];
    let csv = text(tables, &[&args[..], &["csv"]].concat());
    let rows: Vec<Vec<_>> = csv.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert_eq!(rows.len(), 3);
    for (lang, task, heading, rook) in
        [("en", "mate in 2 moves", "Solutions", "R"), ("ru", "мат в 2 хода", "Решения", "Л")]
    {
        let sheet = text(tables, &[&args[..], &["html", "--lang", lang]].concat());
        let (diagrams, solutions) = sheet.split_once(heading).unwrap();
        assert!(diagrams.contains(task));
        assert_eq!(diagrams.matches("href=\"#K\"").count(), 6);
        for row in &rows {
            let (from, to) = row[4][10..].split_at(2);
            assert!(diagrams.contains(row[1]));
            assert!(solutions.contains(&format!("2. {rook}{from}–{to}#")), "{solutions}");
        }
    }
}

#[test]
fn impossible_requests_are_refused_with_their_cause() {
    for (args, code, cause) in [
        ("4x4 --turns 0", 2, "give 1 to 16,383 turns"),
        ("4x4 --turns 4000000000", 2, "give 1 to 16,383 turns"),
        ("4x4 --turns 2 --count 0", 2, "1 to 100,000 puzzles"),
        ("4x4 --turns 1 --quiet", 2, "raise --turns"),
        ("4x4 --turns 2 --duals 2", 2, "change --duals"),
        ("4x4 --turns 2 --men 9..", 2, "change --men"),
        ("4x4 --turns 2 --sort men --among 3", 2, "--among"),
        ("4x4 --turns 2 --format html", 2, "not both"),
        ("8x8k3 --turns 2", 3, "build 8x8k3"),
    ] {
        let args = Vec::from_iter(["puzzles"].into_iter().chain(args.split(' ')));
        let error = json_failure(shared_tables(&["4x4"]), &args, code);
        assert!(error["error"].as_str().unwrap().contains(cause), "{error}");
    }
    assert!(puzzles(shared_tables(&["4x4"]), "4x4 --turns 50").is_empty());
}
