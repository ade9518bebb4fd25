//! The explorer's back end in a browser. `src/web/page/backend/engine.js` is the other side.
//!
//! A question is a list of words: a route, and then each parameter's name and value. One that needs
//! bytes which have not been fetched fails, and is asked again when they are there.

mod browser;

use std::cell::RefCell;
use std::sync::LazyLock;

use browser::{Browser, Files, reply};
use knightbreak::unstable::api::routes::{self, Route};
use knightbreak::unstable::api::written::Written;
use knightbreak::unstable::api::{Host, Query, json, status};
use knightbreak::unstable::base::Silent;
use knightbreak::{Error, Result};

static BROWSER: LazyLock<Browser> = LazyLock::new(Browser::default);

thread_local! {
    static WORDS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// Adds a word to the next question, and gives the place for its bytes of UTF-8.
#[unsafe(no_mangle)]
pub extern "C" fn add_word(length: usize) -> *mut u8 {
    WORDS.with_borrow_mut(|words| words.push_mut(vec![0; length]).as_mut_ptr())
}

/// Replies to the words that have been added.
#[unsafe(no_mangle)]
pub extern "C" fn ask() {
    let mut words = WORDS.take().into_iter().map(|it| String::from_utf8(it).unwrap_or_default());
    let route = words.next().unwrap_or_default();
    let query = Query::new(std::iter::from_fn(|| words.next().zip(words.next())));
    match query.and_then(|query| answer(&route, &query)) {
        Ok(answer) => reply(200, &answer),
        Err(error) => reply(status(&error), &json(&error.data())),
    }
}

fn answer(route: &str, query: &Query) -> Result<Vec<u8>> {
    let run = |route: Route| route(query)?(&*BROWSER, &Silent);
    match route {
        "search" => run(routes::search),
        "puzzles" => run(routes::puzzles),
        "probe" => run(routes::probe).inspect_err(|error| {
            if let Error::Io { .. } = error {
                want_every_move(query);
            }
        }),
        "line" => run(routes::line),
        "moves" => run(routes::moves),
        "identify" => run(routes::identify),
        "tables" => Written::Listing.read(&Files),
        "stats" => Written::Counts(query.game()?).read(&Files),
        _ => Err(Error::input(format!("there is no route {route}"))),
    }
}

/// A probe stops at the first bytes that it lacks. Trying each move too shows what else it will
/// need, which can then be fetched at the same time.
fn want_every_move(query: &Query) {
    for played in query.position().iter().flat_map(|position| position.moves()) {
        BROWSER.tablebase().probe(&played.after()).ok();
    }
}
