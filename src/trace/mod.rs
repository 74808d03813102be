//! Typed records, their JSON form, kubectl's cells and ages, and the state at any moment.

mod by_name;
mod cause;
mod cells;
mod conditions;
mod header;
mod jsonl;
mod message;
mod of;
mod record;
mod recorder;
mod row;
mod sink;
mod state;
mod summary;
mod timeline;

pub use by_name::*;
pub use cause::*;
pub use cells::*;
pub use conditions::*;
pub use header::*;
pub use jsonl::*;
pub use message::*;
pub use of::*;
pub use record::*;
pub use recorder::*;
pub use row::*;
pub use sink::*;
pub use state::*;
pub use summary::*;
pub use timeline::*;
