//! Literal text that is shown in a font which cannot draw it. Where one of several fonts may show a text, it
//! is blamed only if none of them can.

mod flow;
mod fonts;

use rustc_hash::FxHashSet;

use super::{CheckedGame, Unit};
use crate::base::words::{count, is_unprintable, quoted};
use crate::base::{Diagnostics, GraphId, Id, KindId, Lint, Place, Span, Value};
use crate::content::fonts::Font;
use crate::content::format::library::PREFIX;
use crate::content::format::sheet::{Headings, Sheet};
use crate::content::format::{Declaration, Json, Spanned, TableEntry, TransformEntry};
use crate::world::{Property, TableShape, Transform};
use flow::{Holder, TextFlow, holds_text};
use fonts::{ANY_FONT, FontSet, ObjectFonts, assigned};

pub fn check(checked: &CheckedGame, diagnostics: &mut Diagnostics) {
    if checked.game.allow.contains(&Lint::MissingGlyph) {
        return;
    }
    let fonts = ObjectFonts::new(checked);
    let graphs = checked.graphs().map(|(graph, _)| graph).collect();
    let flow = TextFlow::new(checked.scope.catalog, graphs);
    let mut lint = GlyphLint { checked, fonts, flow, blamed: FxHashSet::default(), diagnostics };
    lint.find_shown();
    lint.check_graphs();
    let shows_text = lint.check_objects() || !lint.flow.shown.is_empty();
    for (name, Declaration(json)) in checked.game.variables.iter() {
        lint.check_start_value(json, Holder::Global(name));
    }
    for (name, Declaration(json)) in checked.game.structures.iter().flat_map(|it| it.1.iter()) {
        lint.check_start_value(json, Holder::Field(name));
    }
    for (name, entry) in checked.game.tables.iter() {
        lint.check_table(name, entry, shows_text || !checked.game.fonts.0.is_empty());
    }
}

struct GlyphLint<'a, 'd> {
    checked: &'a CheckedGame<'a>,
    fonts: ObjectFonts<'a>,
    flow: TextFlow<'a>,
    blamed: FxHashSet<Span>,
    diagnostics: &'d mut Diagnostics,
}

/// A font, and the characters of a text that it cannot draw.
type Lack<'a> = (&'a Font, Vec<char>);

impl<'a> GlyphLint<'a, '_> {
    fn find_shown(&mut self) {
        let CheckedGame { units, scope, .. } = *self.checked;
        for (id, unit) in units.iter().enumerate() {
            for (text, fonts) in unit.flow().filter_map(|it| self.fonts.shown_by(unit, it.0)) {
                self.flow.show(Holder::Vertex(id, text), fonts);
            }
        }
        let mut follow = |kind: KindId, transform: &Transform, follows: &[(Property, GraphId)]| {
            for (_, id) in follows.iter().filter(|(property, _)| *property == Property::Text) {
                let graph = self.flow.graphs[id.index()];
                let fonts = self.fonts.starting(transform, follows) | self.fonts.given_to(kind);
                for &node in &graph.flow_order {
                    if let Some((_, text)) = assigned(graph, node, Property::Text) {
                        self.flow.show(Holder::Vertex(id.index(), text), fonts);
                    }
                }
            }
        };
        scope.catalog.kinds.iter().for_each(|(id, it)| follow(id, &it.transform, &it.follows));
        scope.catalog.all_placements().for_each(|it| follow(it.kind, &it.transform, &it.follows));
    }

    fn fonts_of(&self, holder: Holder) -> FontSet {
        self.flow.shown.get(&holder).copied().unwrap_or(0)
    }

    fn check_graphs(&mut self) {
        let game = self.checked.game;
        let dialogs =
            game.fonts.iter().find_map(|(_, it)| it.dialogs.as_ref().filter(|it| it.value));
        for (id, (graph, unit)) in self.checked.graphs().enumerate() {
            for vertex in graph.data_vertices() {
                if let Some(value) = graph.constant(vertex)
                    && let fonts = self.fonts_of(Holder::Vertex(id, vertex))
                    && let Some(lack) = self.lack_in(value, fonts)
                    && !self.checked.allows(Lint::MissingGlyph, unit, vertex)
                {
                    match dialogs.filter(|_| graph.name.starts_with(PREFIX)) {
                        Some(key) => {
                            let note = "dialogs have English words of their own, such as `Z: OK`";
                            self.warn(key.span.into(), lack, Some(note.into()))
                        }
                        None => self.warn(graph.place(vertex), lack, None),
                    }
                }
            }
            let is_checked = |unit: &&Unit| !unit.file.allow.contains(&Lint::MissingGlyph);
            let Some(Unit { file, .. }) = unit.filter(is_checked) else { continue };
            for (name, Declaration(json)) in file.locals.iter() {
                self.check_start_value(json, Holder::Local(id, name));
            }
            for (name, Declaration(json)) in file.instance.iter().chain(file.shared.iter()) {
                self.check_start_value(json, Holder::Field(name));
            }
        }
    }

    /// Tells whether any object starts with a text.
    fn check_objects(&mut self) -> bool {
        let CheckedGame { game, scope, .. } = *self.checked;
        let (mut shown, mut placed) = (Vec::new(), FxHashSet::default());
        let mut add = |kind: &str, own: &'a TransformEntry| {
            let (id, inherited) = scope.catalog.kinds.find(kind).zip(game.objects.get(kind))?;
            let written = |key| own.0.get(key).or(inherited.transform.0.get(key));
            let name = written("font").map_or(Some(Font::Sans.name()), |json| json.as_text());
            let fonts = name.map_or(ANY_FONT, |name| self.fonts.named(name));
            let text = written("text").filter(|json| json.as_text().is_some())?;
            shown.push((text, fonts | self.fonts.given_to(id)));
            Some(())
        };
        for placement in game.placements() {
            add(&placement.object, &placement.transform);
            placed.insert(placement.object.as_str());
        }
        for (name, kind) in game.objects.iter().filter(|(name, _)| !placed.contains(name.as_str()))
        {
            add(name, &kind.transform);
        }
        shown.iter().for_each(|(text, fonts)| self.check_json(text, *fonts));
        let of_kinds = game.objects.iter().flat_map(|(_, kind)| [&kind.instance, &kind.shared]);
        let values = of_kinds.chain(game.placements().map(|placement| &placement.instance));
        for (name, json) in values.flat_map(|values| values.iter()) {
            self.check_json(json, self.fonts_of(Holder::field(name)));
        }
        !shown.is_empty()
    }

    fn check_start_value(&mut self, declared: &Spanned<Json>, holder: Holder) {
        let json = declared.as_object().map_or(Some(declared), |keys| keys.get("value"));
        json.into_iter().for_each(|json| self.check_json(json, self.fonts_of(holder)));
    }

    /// The parser has bounded the depth.
    fn check_json(&mut self, json: &Spanned<Json>, fonts: FontSet) {
        match &json.value {
            Json::Text(text) if let Some(lack) = self.lack(text, fonts) => {
                self.warn(json.span.into(), lack, None)
            }
            Json::Array(items) => items.iter().for_each(|item| self.check_json(item, fonts)),
            Json::Object(entries) => entries.iter().for_each(|(key, value)| {
                self.check_json(value, fonts | self.fonts_of(Holder::Field(key)))
            }),
            _ => {}
        }
    }

    /// One warning for a column. A column that no graph reads yet is taken to be for showing, if the game `shows_text`.
    fn check_table(&mut self, name: &str, entry: &TableEntry, shows_text: bool) {
        let catalog = self.checked.scope.catalog;
        let Some(id) = catalog.tables.find(name) else { return };
        let table = &catalog.tables[id];
        for (column, ty) in table.columns.iter().filter(|(_, ty)| holds_text(ty)) {
            let holder = Holder::Column(id, column);
            let is_unread = shows_text && !self.flow.read_columns.contains(&holder);
            let fonts = if is_unread { ANY_FONT } else { self.fonts_of(holder) };
            let mut lacks = (0..table.start.rows()).filter_map(|row| {
                Some((row, self.lack_in(&table.start.get(column, ty, row), fonts)?))
            });
            let Some((row, lack)) = lacks.next() else { continue };
            let (others, column) = (lacks.count(), table.columns.name(column));
            let note = (others > 0).then(|| {
                format!("{} has such text in {}", quoted(column), count(others, "more row"))
            });
            if let Some(span) = self.cell(entry, table, column, row) {
                self.warn(span.into(), lack, note);
            }
        }
    }

    /// Where a cell is written.
    fn cell(
        &self,
        entry: &TableEntry,
        table: &TableShape,
        column: &str,
        row: usize,
    ) -> Option<Span> {
        let Some(file) = entry.sheet else { return Some(entry.rows.get(row)?.get(column)?.span) };
        let names = Vec::from_iter(table.columns.names().chain(["name"]));
        let headings = Headings::new(&names);
        let sheet = Sheet::open(&self.checked.scope.sources.file(file).text, &headings)?;
        let is_wanted = |text: &str| headings.find(text).is_some_and(|at| names[at] == column);
        let position = sheet.header.cells.iter().find(|cell| is_wanted(&cell.text))?.position;
        let cell =
            sheet.rows().nth(row)?.cells.into_iter().find(|cell| cell.position == position)?;
        Some(Span::new(file, cell.range))
    }

    fn lack_in(&self, value: &Value, fonts: FontSet) -> Option<Lack<'a>> {
        match value {
            _ if fonts == 0 => None,
            Value::Text(text) => self.lack(text, fonts),
            Value::List(list) => list.iter().find_map(|item| self.lack_in(&item, fonts)),
            Value::Map(map) => {
                map.sorted(map.len()).into_iter().find_map(|(_, value)| self.lack_in(value, fonts))
            }
            _ => None,
        }
    }

    /// If none of `fonts` can draw a text, the one that comes nearest.
    fn lack(&self, text: &str, fonts: FontSet) -> Option<Lack<'a>> {
        let mut nearest = None::<Lack>;
        for (_, font) in self.checked.scope.catalog.fonts.iter().filter(|it| fonts >> it.0 & 1 == 1)
        {
            let missing = Some(font.missing(text)).filter(|missing| !missing.is_empty())?;
            let rank = |font: &Font, missing: &[char]| (missing.len(), font.is_built_in());
            if nearest.as_ref().is_none_or(|it| rank(font, &missing) < rank(it.0, &it.1)) {
                nearest = Some((font, missing));
            }
        }
        nearest
    }

    fn warn(&mut self, place: Place, (font, missing): Lack, note: Option<String>) {
        const MOST_NAMED: usize = 4;
        if !self.blamed.insert(place.span) {
            return;
        }
        let named = missing.iter().take(MOST_NAMED).map(|&it| match is_unprintable(it) {
            true => format!("U+{:04X}", u32::from(it)),
            false => format!("`{it}` (U+{:04X})", u32::from(it)),
        });
        let more =
            (missing.len() > MOST_NAMED).then(|| format!("{} more", missing.len() - MOST_NAMED));
        let characters = Vec::from_iter(named.chain(more)).join(", ");
        let message = format!("the font {} cannot draw {characters}", quoted(font.name()));
        let help = self.diagnostics.is_explaining_warnings().then(|| self.help(font, &missing));
        let warning = self.diagnostics.warn(Lint::MissingGlyph, place, message);
        warning.help = help;
        note.into_iter().for_each(|note| _ = warning.note(note));
    }

    fn help(&self, font: &Font, missing: &[char]) -> String {
        let (text, name) = (String::from_iter(missing), quoted(font.name()));
        let mut fonts = self.checked.scope.catalog.fonts.iter().map(|(_, font)| font);
        let other = fonts.find(|it| *it != font && it.missing(&text).is_empty());
        let choose = "name it as the object's `font`, or give it `\"dialogs\": true` for dialogs";
        match (other.map(|other| quoted(other.name())), font.is_built_in()) {
            (Some(other), true) => format!("{other} can: {choose}"),
            (Some(other), false) => format!("{other} can: add it to the `fallback` of {name}"),
            (None, true) => format!("add a font that can to `fonts` in game.json, and {choose}"),
            (None, false) => {
                format!(
                    "add a font that can to `fonts` in game.json, and to the `fallback` of {name}"
                )
            }
        }
    }
}
