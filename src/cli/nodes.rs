//! `wireplay nodes`.

use super::{Ending, Refusal, terminal};
use crate::base::words::{printable, quoted, suggestion};
use crate::tools::reference;

/// Lists and searches the nodes that graphs can use, or explains one with an example
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A node's name, or words to look for in names, help and ports, or what another engine calls it
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with = "words")]
    markdown: bool,
}

const EXAMPLES: &str = "\
Examples:
  wireplay nodes              List them all
  wireplay nodes timer        Search for nodes about timers
  wireplay nodes begin play   Find a node by an everyday word, or another engine's
  wireplay nodes tween        Show one node's ports and an example
  wireplay nodes transform    Show the properties that every object has";

pub fn nodes(arguments: &Arguments) -> Result<Ending, Refusal> {
    let registry = crate::lang::nodes::offered();
    let query = arguments.words.join(" ");
    let text = if arguments.markdown {
        reference::manual(&registry).markdown()
    } else if query.trim().is_empty() {
        reference::index(&registry).plain()
    } else {
        let page = reference::look_up(&registry, &query).ok_or_else(|| {
            let nearest = suggestion(&query, registry.iter().map(|node| node.name));
            Refusal::with_help(
                format!("no node matches {}", quoted(&printable(&query))),
                nearest.unwrap_or_else(|| "`wireplay nodes` lists them all".into()),
            )
        })?;
        page.plain()
    };
    terminal::print(&text);
    Ok(Ending::Passed)
}
