//! The list of methods. A further one is a line here, and a folder with its [`Solver`](super::Solver).

use bincode::{Decode, Encode};

macro_rules! methods {
    ($($method:ident, $name:literal: $about:literal;)*) => {
        /// A way to solve a tier. Those that serve the same table write the same bytes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
        pub enum Method {
            $(#[doc = $about] $method,)*
        }

        impl Method {
            /// Every method.
            pub const ALL: &[Self] = &[$(Self::$method),*];

            /// The name that `--method` takes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$method => $name,)* }
            }

            /// What it is good for, in a line.
            pub fn about(self) -> &'static str {
                match self { $(Self::$method => $about,)* }
            }
        }
    };
}

// Checkpoints name a method by its place here, so a new line goes at the end.
methods! {
    Counters, "counters": "A counter for each position, for any game; suits crowded boards";
    Lanes, "lanes": "Many positions at a time; suits sparse boards, and endings on one machine";
    Turns, "turns": "A whole turn at a time, for 2 or 3 jumps a turn; stores only open starts";
}
