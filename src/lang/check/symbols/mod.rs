//! Fills the [`SymbolIndex`](crate::base::SymbolIndex).
//!
//! Most uses are recorded where the checker looks a name up. These modules add the declarations,
//! what only a whole checked graph shows, and the parts of a game that loading leaves out.

mod declarations;
mod model;
mod sheets;
mod unloaded;

pub use declarations::{index_game, index_graph, index_instance_key, index_keys};
pub use model::{index_model, index_name, name_given};
pub use sheets::index_sheet;
pub use unloaded::index_script;
pub(super) use unloaded::index_unplaced;
