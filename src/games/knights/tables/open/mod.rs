//! Tables of open starts: the starts of a turn that the mover cannot win within that turn.
//!
//! With several jumps a turn, nearly every position is won within the turn. Any other is the rest
//! of a turn away from a quick loss or from open starts (`evaluate`), so these alone need storing.
//!
//! Throughout, a start is seen by the side that waits: `me` defends rank 0, and `you` are to move.
//! The starts that share your set form a **siege**, which is a few **rows** of plain combinations
//! (`siege`). A **directory** in the table's header gives the size of each siege (`directory`).

pub mod directory;
pub mod estimate;
pub mod evaluate;
pub mod index;
pub mod sets;
pub mod siege;
