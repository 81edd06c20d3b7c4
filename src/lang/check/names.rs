//! The rules for names that expressions must be able to write.

use crate::base::Diagnostics;
use crate::base::words::{continues_identifier, is_identifier, quoted};
use crate::content::format::Spanned;

const RESERVED: [&str; 5] = ["self", "local", "none", "true", "false"];

/// Whether `check_identifier` would pass a name.
pub fn is_allowed_name(name: &str) -> bool {
    is_identifier(name) && !RESERVED.contains(&name)
}

/// Checks the id of a node, or the name of a port.
pub fn check_identifier(name: &Spanned<String>, what: &str, diagnostics: &mut Diagnostics) {
    if !is_identifier(name) {
        let bare = name.trim_start_matches(['$', '@']);
        let help = match is_identifier(bare) {
            true => format!("declare it as {}", quoted(bare)),
            false => "use letters, digits and `_`, and do not start with a digit".into(),
        };
        diagnostics
            .error(name.span, format!("{} cannot be the name of {what}", quoted(name)))
            .help(help);
        diagnostics.lose(name.split(|c| !continues_identifier(c)));
    } else if RESERVED.contains(&name.as_str()) {
        reserved(name, what, diagnostics);
    }
}

pub fn check_variable(name: &Spanned<String>, diagnostics: &mut Diagnostics) {
    match name.as_str() {
        "transform" => reserved(name, "a variable", diagnostics),
        _ => check_identifier(name, "a variable", diagnostics),
    }
}

fn reserved(name: &Spanned<String>, what: &str, diagnostics: &mut Diagnostics) {
    let message = format!("`{}` is reserved, and cannot be the name of {what}", name.value);
    diagnostics.error(name.span, message).help("choose another name");
}
