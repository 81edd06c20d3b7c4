//! The two promises: what was once offered stays, and what was once stored still opens.
//!
//! Nothing under `tests/fixtures/format-1/` is ever changed or made again. If a test here fails, mend the product.

mod api;
#[path = "../common/mod.rs"]
mod common;
mod offers;
mod stored;
