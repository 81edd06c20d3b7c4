//! The results as JUnit XML.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::outcome::{details, ending};
use crate::cli::Ending;
use crate::tools::testing::Outcome;

pub fn report(game: &str, outcomes: &[Outcome]) -> Vec<u8> {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    write(&mut writer, &plain(game), outcomes).expect("memory takes every write");
    let mut xml = writer.into_inner();
    xml.push(b'\n');
    xml
}

/// Without colours, or characters that XML cannot hold even when they are escaped.
fn plain(text: &str) -> String {
    let is_forbidden = |c: char| {
        (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{FFFE}' | '\u{FFFF}')
    };
    anstream::adapter::strip_str(text).to_string().replace(is_forbidden, "\u{FFFD}")
}

fn write(writer: &mut Writer<Vec<u8>>, game: &str, outcomes: &[Outcome]) -> io::Result<()> {
    let count = |wanted| outcomes.iter().filter(|outcome| ending(outcome) == wanted).count();
    let [tests, failures, errors] =
        [outcomes.len(), count(Ending::Failed), count(Ending::Refused)].map(|it| it.to_string());
    let time =
        format!("{:.3}", outcomes.iter().map(|outcome| outcome.time.as_secs_f64()).sum::<f64>());
    let totals = [
        ("name", game),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
        ("time", &time),
    ];
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").with_attributes(totals).write_inner_content(|writer| {
        let suite = writer.create_element("testsuite").with_attributes(totals);
        suite
            .write_inner_content(|writer| {
                outcomes.iter().try_for_each(|outcome| write_case(writer, game, outcome))
            })
            .map(drop)
    })?;
    Ok(())
}

fn write_case(writer: &mut Writer<Vec<u8>>, game: &str, outcome: &Outcome) -> io::Result<()> {
    let (name, time) = (plain(&outcome.name), format!("{:.3}", outcome.time.as_secs_f64()));
    let case = writer.create_element("testcase").with_attributes([
        ("name", &*name),
        ("classname", game),
        ("time", &time),
    ]);
    if outcome.failures.is_empty() {
        return case.write_empty().map(drop);
    }
    let details = plain(&details(outcome));
    let message = ("message", details.lines().next().unwrap_or_default());
    case.write_inner_content(|writer| {
        let element = writer.create_element(if outcome.could_run { "failure" } else { "error" });
        element.with_attribute(message).write_text_content(BytesText::new(&details)).map(drop)
    })
    .map(drop)
}
