//! The panels around the canvas. A panel with state is a type, and one without is a function.

mod declarations;
mod flows;
mod game_view;
mod graph_details;
mod graph_list;
mod node_details;
mod profile;
mod reports;
mod state_rows;
mod state_tabs;
mod tables;
mod toolbar;
mod transport;
mod uses;
mod variables;

pub use declarations::NewDeclaration;
pub use game_view::GameView;
pub use graph_details::graph_details;
pub use graph_list::GraphList;
pub use node_details::node_details;
pub use reports::{ReportTab, Reports};
pub use state_tabs::StateTabs;
pub use toolbar::{heading, help_button, main_tools};
pub use transport::transport;
pub use uses::{Uses, node_links};
