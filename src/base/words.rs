//! Small pieces of messages.

use std::borrow::Cow;
use std::ops::Range;

/// A number as JavaScript prints it.
pub fn number(number: f64) -> String {
    let mut written = String::new();
    push_number(&mut written, number);
    written
}

pub fn push_number(out: &mut String, number: f64) {
    let Some(whole) = super::arithmetic::whole_index(number) else {
        return out.push_str(ryu_js::Buffer::new().format(number));
    };
    out.push_str(itoa::Buffer::new().format(whole));
}

/// A message, as a sentence begins.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// "1 item", "2 items".
pub fn count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// "1,000,000".
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// The first `most` characters of a text, and an ellipsis for any others.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `text` with these ranges replaced. They are in order, and do not overlap.
pub fn spliced(
    text: &str,
    splices: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>,
) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for (range, new) in splices {
        out.extend([&text[copied..range.start], new.as_ref()]);
        copied = range.end;
    }
    out + &text[copied..]
}

/// A name from a file, in backticks and of a length that a message can bear.
pub fn quoted(name: &str) -> String {
    format!("`{}`", shortened(name, 80))
}

/// Whether a character could steer a terminal, end a line, or make one read in another order.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Spells out control characters, so that a text stays on one line and cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let spell =
        |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// One line of a message: printable, and cut after so many bytes.
pub fn tidied(text: &str, most_bytes: usize) -> String {
    match printable(&shortened(text, most_bytes)) {
        text if text.len() <= most_bytes => text.into(),
        text => format!("{}…", &text[..text.floor_char_boundary(most_bytes)]),
    }
}

/// "`a`, `b` or `c`".
pub fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<String> = names.into_iter().map(quoted).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
}

/// "`a`, `b` and `c`", with a count in place of any after the first few.
pub fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST_NAMED: usize = 8;
    let others = names.len().saturating_sub(MOST_NAMED);
    let mut names: Vec<String> = names.take(MOST_NAMED).map(quoted).collect();
    names.extend((others > 0).then(|| format!("{} more", grouped(others as u64))));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

const LONGEST_COMPARED: usize = 100;

/// The one of `known` that `name` is probably a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = shortened(name, LONGEST_COMPARED).to_lowercase();
    let tolerance = (wanted.chars().count() / 3).max(1);
    // A short word is no slip for one that lacks its first letter: `zin` is not `min`.
    let initial = wanted.chars().next().filter(|_| wanted.chars().count() <= 3);
    let (_, nearest) = known
        .into_iter()
        .filter(|known| known.len().abs_diff(wanted.len()) <= 4 * tolerance)
        .filter(|known| initial.is_none_or(|initial| known.to_lowercase().contains(initial)))
        .map(|known| (strsim::osa_distance(&wanted, &known.to_lowercase()), known))
        .filter(|(distance, _)| *distance <= tolerance && *distance < wanted.len())
        .min()?;
    Some(nearest)
}

/// Help for a name that is not among `known`: the nearest one, or all of them if they are few.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MOST_LISTED: usize = 12;

    let mut known: Vec<&str> = known.into_iter().collect();
    if let Some(nearest) = our_word(name, &known).or_else(|| nearest(name, known.iter().copied())) {
        return Some(format!("did you mean {}?", quoted(nearest)));
    }
    let wanted = shortened(name, LONGEST_COMPARED).to_lowercase();
    known.sort_unstable();
    known.dedup();
    if (1..=MOST_LISTED).contains(&known.len()) {
        return Some(format!("expected {}", one_of(known)));
    }
    let shares_a_word = |known: &&str| {
        let known = known.to_lowercase();
        known.len().min(wanted.len()) >= 3 && (known.contains(&wanted) || wanted.contains(&known))
    };
    let related: Vec<&str> = known.into_iter().filter(shares_a_word).take(4).collect();
    (!related.is_empty()).then(|| format!("did you mean {}?", one_of(related)))
}

/// The letters and digits of a name in lower case, with `-` between its words: a file's name on any system.
pub fn slug(name: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let name = shortened(name, 40).to_ascii_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug = words.collect::<Vec<_>>().join("-");
    match slug.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "" if slug.is_empty() => "unnamed".into(),
        // Windows keeps these names for devices.
        bare if DEVICES.contains(&bare) => slug + "-0",
        _ => slug,
    }
}

/// Whether `name` can stand in an expression.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(starts_identifier) && name.chars().all(continues_identifier)
}

pub fn starts_identifier(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn continues_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The `known` name for what other tools and languages call `name`.
fn our_word<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    const HABITS: [(&str, &[&str]); 15] = [
        ("log", &["print", "say", "debug"]),
        ("wait", &["delay", "sleep", "pause"]),
        ("repeat", &["for", "loop"]),
        ("set_variable", &["set", "assign"]),
        ("send_event", &["send", "emit"]),
        ("create_object", &["spawn", "instantiate"]),
        ("destroy_object", &["kill", "delete"]),
        ("on_step", &["onupdate", "ontick", "onframe"]),
        ("on_key", &["onkeydown", "onkeyup", "onkeypress"]),
        ("on_pointer", &["onclick", "onmouse", "ontap"]),
        ("true", &["then"]),
        ("false", &["else"]),
        ("steps", &["wait", "frames"]),
        ("key", &["press"]),
        ("expect", &["assert", "check"]),
    ];
    let bare = shortened(name, LONGEST_COMPARED).to_lowercase().replace('_', "");
    let ours = HABITS.iter().filter(|(_, habits)| habits.contains(&bare.as_str()));
    ours.filter_map(|(ours, _)| known.iter().find(|known| *known == ours)).copied().next()
}
