//! The grid and its elements.

use std::sync::Arc;

use super::{Context, saved};
use crate::base::words::{grouped, quoted};
use crate::base::{Color, Datum, Diagnostics, GraphId, GridCell, GridCopy, Id, Type, Value};
use crate::content::format::{
    CellEntry, Edges, Fade, Folder, GraphFile, GraphKind, GridEntry, Json, Spanned, is_inside,
};
use crate::content::pictures::read_scene;
use crate::lang::check::literal;
use crate::world::{Catalog, Element, GridShape};

pub fn declare(graphs: &[&GraphFile], catalog: &mut Catalog, context: &mut Context) {
    let is_element = |(_, file): &(usize, &&GraphFile)| file.kind() == GraphKind::Element;
    let files = graphs.iter().enumerate().filter(is_element);
    let files: Vec<_> = files.filter_map(|(id, file)| Some((file.name()?, id, *file))).collect();
    let Some(entry) = &context.game.grid else {
        if let Some((name, ..)) = files.first().filter(|_| !context.diagnostics.has_lost_names()) {
            let message = "an element needs a grid, and this game has none";
            context.diagnostics.error(name.span, message).help(NO_GRID);
        }
        context.diagnostics.lose(files.iter().map(|(name, ..)| name.as_str()));
        return;
    };
    number_elements(entry, &files, catalog, context);
    let diagnostics = &mut *context.diagnostics;
    let outside = entry.outside.as_ref().and_then(|cell| declared_cell(cell, catalog, diagnostics));
    catalog.grid = GridShape {
        size: size(entry, catalog, diagnostics),
        wraps: entry.edges == Some(Edges::Wrap),
        outside: outside.unwrap_or(GridCell([1, 0, 0, 0])),
        has_smooth_fade: entry.fade == Some(Fade::Smooth),
        names: catalog.elements.names().map(Into::into).collect(),
        start: None,
    };
    let Some(path) = &entry.scene else { return };
    match scene(path, context.folder, &catalog.grid) {
        Ok(start) => catalog.grid.start = Some(Arc::new(start)),
        Err(_) if diagnostics.is_wrong(entry.size.span) => {}
        Err(cause) => {
            diagnostics.error(path.span, format!("cannot load {}: {cause}", quoted(path))).help =
                context.folder.suggestion("assets", path);
        }
    }
}

pub const NO_GRID: &str = "add one to game.json: `\"grid\": { \"size\": [300, 300] }`";

/// `files` is in order of name, and has the id of each graph.
fn number_elements(
    entry: &GridEntry,
    files: &[(&Spanned<String>, usize, &GraphFile)],
    catalog: &mut Catalog,
    context: &mut Context,
) {
    let diagnostics = &mut *context.diagnostics;
    let mut in_order = Vec::new();
    let mut is_listed = vec![false; files.len()];
    for name in &entry.elements {
        match files.binary_search_by(|(known, ..)| known.value.cmp(name)) {
            Ok(at) if !std::mem::replace(&mut is_listed[at], true) => in_order.push(files[at]),
            Ok(_) => {
                _ = diagnostics
                    .error(name.span, format!("the element {} is listed twice", quoted(name)))
            }
            Err(_) => {
                if !context.is_partial {
                    let known = files.iter().map(|(known, ..)| known.as_str());
                    diagnostics
                        .unknown(name.span, "element", name, known)
                        .note("elements are read from the `.json` files under `elements/`");
                }
                diagnostics.lose([name.as_str()]);
            }
        }
    }
    in_order.extend(
        files.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed).map(|(file, _)| file),
    );
    if let Some((name, ..)) = in_order.get(GridCell::ELEMENTS) {
        diagnostics.error(name.span, format!("a game has at most {} elements", GridCell::ELEMENTS));
    }
    for (name, id, file) in in_order {
        let element = Element {
            colors: colors(name, file, diagnostics),
            about: file.about.as_deref().unwrap_or_default().into(),
            is_hidden: file.hidden.as_ref().is_some_and(|hidden| hidden.value),
            graph: GraphId::from_index(id),
        };
        catalog.elements.add(name, element);
        let saved_as = saved::written(file.saved_as.as_ref());
        saved::add(&mut catalog.saved.elements, (), name, saved_as, diagnostics);
    }
}

fn colors(name: &Spanned<String>, file: &GraphFile, diagnostics: &mut Diagnostics) -> [Color; 2] {
    let Some(written) = &file.colors else {
        if !diagnostics.has_errors_in(name.span.file) {
            diagnostics
                .error(name.span, "this element has no colours")
                .help("add `\"colors\": [\"#D8B860\", \"#C0A050\"]`");
        }
        return [Color::BLACK; 2];
    };
    written.each_ref().map(|written| super::settings::color(written, diagnostics))
}

fn size(entry: &GridEntry, catalog: &Catalog, diagnostics: &mut Diagnostics) -> [u32; 2] {
    let longest = u64::from(GridShape::LONGEST_SIDE);
    let [width, height] = entry.size.value;
    if ![width, height].iter().all(|side| (1..=longest).contains(side)) {
        let message = format!("each side of the grid is from 1 to {} cells", grouped(longest));
        diagnostics.error(entry.size.span, message);
    } else if width * height * GridCell::BYTES > catalog.limits.bytes {
        let message =
            format!("this grid would take more than {} bytes", grouped(catalog.limits.bytes));
        diagnostics
            .error(entry.size.span, message)
            .help("make it smaller, or raise `limits.bytes`");
    } else {
        return [width as u32, height as u32];
    }
    [1; 2]
}

fn scene(path: &str, folder: &dyn Folder, grid: &GridShape) -> Result<GridCopy, String> {
    if !is_inside(path) {
        return Err(super::asset_files::OUTSIDE.into());
    }
    let ([width, height], cells) = read_scene(&folder.read(path)?)?;
    if width > grid.size[0] || height > grid.size[1] {
        return Err(format!("it is {width} by {height}, which is more than the grid"));
    }
    Ok(GridCopy::new([width, height], Arc::clone(&grid.names), cells))
}

pub fn declared_cell(
    CellEntry(json): &CellEntry,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Option<GridCell> {
    let errors = diagnostics.error_count();
    let mut cell = GridCell::default();
    match &json.value {
        Json::Object(data) => {
            for (key, json) in data.iter() {
                match Datum::NAMES.iter().position(|name| *name == key.value) {
                    Some(at) => cell.0[at] = datum(Datum::ALL[at], json, catalog, diagnostics),
                    None => _ = diagnostics.unknown(key.span, "key", key, Datum::NAMES),
                }
            }
            if data.get("type").is_none() && diagnostics.error_count() == errors {
                diagnostics.error(json.span, "this cell has no `type`");
            }
        }
        _ => cell.0[0] = datum(Datum::Type, json, catalog, diagnostics),
    }
    (diagnostics.error_count() == errors).then_some(cell)
}

fn datum(
    datum: Datum,
    json: &Spanned<Json>,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> u8 {
    let most = if datum == Datum::Type { u8::MAX } else { GridCell::MOST };
    match json.value {
        Json::Number(number) if f64::from(number as u8) == number && number as u8 <= most => {
            number as u8
        }
        Json::Text(_) if datum == Datum::Type => {
            Value::to_scalar(&literal::typed(json, &Type::Element, catalog, diagnostics)) as u8
        }
        _ => {
            let name = if datum == Datum::Type { "an element's name or " } else { "" };
            diagnostics.error(json.span, format!("expected {name}a whole number from 0 to {most}"));
            0
        }
    }
}
