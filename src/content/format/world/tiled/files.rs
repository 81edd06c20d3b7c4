//! Finds and opens the files that maps are made of.

use std::sync::Arc;

use super::xml::{self, Element};
use super::{Known, Reader, Reading, refusal};
use crate::base::FileId;
use crate::base::words::quoted;
use crate::content::format::read::{first_suspect, within_limit};
use crate::content::format::{Decoded, Spanned, decode_text, is_inside, json};

/// The path in the game's folder of one that is `written` in the file at `from`.
pub fn resolved(from: &str, written: &Spanned<String>) -> Reading<Spanned<String>> {
    let mut parts = Vec::from_iter(from.split('/'));
    parts.pop();
    let stays_inside = written.split('/').all(|part| match part {
        "." => true,
        ".." => parts.pop().is_some(),
        _ => is_inside(parts.push_mut(part)),
    });
    if stays_inside {
        return Ok(Spanned { value: parts.join("/"), span: written.span });
    }
    let message = format!(
        "cannot load {}: a path stays inside the game's folder, with `/` between its parts",
        quoted(written)
    );
    let help = "move the file into the game's folder, and choose it there in Tiled";
    Err(refusal(written.span, message, (!from.is_empty()).then_some(help)))
}

impl Reader<'_> {
    /// What `read` makes of a file whose outermost tag is `root`.
    pub(super) fn load<T>(
        &mut self,
        from: &str,
        written: &Spanned<String>,
        root: &str,
        known: fn(&mut Self) -> &mut Known<T>,
        read: fn(&mut Self, &str, &Element) -> Reading<T>,
    ) -> Reading<Arc<T>> {
        let path = resolved(from, written)?;
        if let Some(earlier) = known(self).get(&path.value) {
            return earlier.clone();
        }
        let reading = self.text(&path, root).and_then(|(text, file)| {
            let reading = xml::parse(&text, file, &mut self.tags).and_then(|element| {
                if element.name() != root {
                    let other = quoted(element.name());
                    let message =
                        format!("{} is not a Tiled {root}: it holds a {other}", quoted(&path));
                    return Err(refusal(path.span, message, None));
                }
                read(self, &path, &element).map(Arc::new)
            });
            if reading.is_err() {
                // Naming one of its objects is no new mistake.
                let names = text.split(" name=\"").skip(1).flat_map(|rest| rest.split('"').next());
                self.diagnostics.lose(names.take(10_000));
            }
            reading
        });
        known(self).entry(path.value).or_insert(reading).clone()
    }

    /// A file's text.
    fn text(&mut self, path: &Spanned<String>, root: &str) -> Reading<(String, FileId)> {
        self.files.take(1, path.span)?;
        self.bytes.take(0, path.span)?;
        let unreadable = |cause: &str, help: Option<&str>| {
            refusal(path.span, format!("cannot load {}: {cause}", quoted(path)), help)
        };
        let bytes = self.folder.read(path).and_then(within_limit).map_err(|cause| {
            let is_explaining = self.diagnostics.is_explaining();
            let help = is_explaining.then(|| self.folder.suggestion("assets", path)).flatten();
            unreadable(&cause, help.as_deref())
        })?;
        self.bytes.take(bytes.len() as u64, path.span)?;
        let Decoded { text, flaw, .. } = decode_text(&bytes);
        if text.trim_start().starts_with('{') {
            let [json, xml] = match root {
                "map" => [".tmj", ".tmx"],
                "tileset" => [".tsj", ".tsx"],
                _ => [".tj", ".tx"],
            };
            let cause = format!("it is JSON, and Tiled's JSON files (`{json}`) are not supported");
            let help = format!("open the {root} in Tiled, and use Save As to make a `{xml}` file");
            return Err(unreadable(&cause, Some(&help)));
        }
        let file = self.sources.add(self.folder.shown(path), text.clone());
        self.texts.push(file);
        if let Some(flaw) = flaw {
            let (span, message) = (first_suspect(file, self.sources), flaw.cause());
            let help = format!("a {root} is XML in UTF-8, as Tiled saves it");
            return Err(refusal(span, format!("this file {message}"), Some(&help)));
        }
        match json::merge_conflict(&text, file) {
            Some(conflict) => Err(conflict.into()),
            None => Ok((text, file)),
        }
    }
}
