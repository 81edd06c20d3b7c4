//! Imports elements from Sandspiel Studio.
//!
//! They are to act as their authors saw them, so wherever that tool's engine differs from its reference,
//! and so from our nodes, the graphs spell the engine's result out.

mod graph;
mod operators;
mod post;
mod statements;
mod term;
mod values;
mod xml;

use serde_json::{Value as Json, json};

use crate::base::words::{count, quoted, shortened, slug};
use crate::base::{Color, GridCell};
use crate::content::format::{FORMAT, Files, Folder, GAME_FILE, is_json};
use crate::content::pictures::write_scene;
use crate::tools::fmt::formatted;
use graph::Writer;
use post::{Post, USUAL_SIZE};
use xml::{Block, Document, Flaw};

const BASE: &str = "sand_behavior_base";
const SCENE: &str = "assets/scene.png";
/// The engine has colours for only so many types.
const COLORED: usize = 16;
/// In all elements together: blocks, and the members, branches and comparisons that they come to.
const MOST_PARTS: usize = 100_000;
/// How many of an element's blocks that are left out get a warning each. The rest are counted.
const MOST_TOLD: usize = 10;

pub struct Request<'a> {
    /// An export or a post.
    pub file: &'a [u8],
    pub name: &'a str,
    pub size: Option<u32>,
    pub scene: Option<([u32; 2], Vec<GridCell>)>,
    /// A game whose graphs under `interface/` let a player paint.
    pub painter: &'a Files,
}

pub struct Imported {
    pub files: Files,
    pub elements: usize,
    pub size: u32,
    pub warnings: Vec<String>,
}

/// Gives the game, or a line for each element that cannot be imported.
pub fn import(request: &Request) -> Result<Imported, Vec<String>> {
    let post = Post::read(request.file).map_err(|cause| vec![cause])?;
    let read = |xml: &Option<String>| xml.as_deref().map(Document::read).unwrap_or_default();
    let (documents, flaws): (Vec<Document>, Vec<Option<Flaw>>) =
        post.elements.iter().map(read).unzip();
    let (names, mut room) = (names(&documents), MOST_PARTS);
    let (mut files, mut errors, mut warnings) = (Files::new(), Vec::new(), Vec::new());
    for (number, (document, flaw)) in documents.iter().zip(flaws).enumerate() {
        let (base, name) = (document.top_block(BASE), quoted(&names[number]));
        let xml = post.elements[number].as_deref().unwrap_or_default();
        let told = |flaw: Flaw| format!("element {number}, {name}{}", described(&flaw, xml));
        let path = format!("elements/{number:02}-{}.json", slug(&names[number]));
        let writer = Writer::new(&names, &mut room);
        match flaw.map_or_else(|| element(number, base, writer, &post), Err) {
            Ok(graph) => _ = files.insert(&path, graph.to_string()),
            Err(flaw) => errors.push(told(flaw)),
        }
        let mut passed_over = document.passed_over();
        warnings.extend(passed_over.by_ref().take(MOST_TOLD).map(told));
        if let more @ 1.. = passed_over.count() {
            let more = count(more, "more block");
            warnings.push(format!("element {number}, {name}: {more} left out too"));
        }
        if base.is_none() {
            warnings.push(format!("element {number} has no `{BASE}` block, so it does nothing"));
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let scene_size = request.scene.as_ref().map(|([width, height], _)| *width.max(height));
    let size = request.size.or(post.size).or(scene_size).unwrap_or(USUAL_SIZE);
    let mut grid = json!({
        "size": [size, size],
        "edges": if post.wraps { "wrap" } else { "walls" },
        "outside": { "type": 1, "fade": 1, "hue": 1, "extra": 1 },
        "fade": "smooth",
        "elements": names,
    });
    if let Some((whole, cells)) = &request.scene {
        // A post's scene is always of the largest world, with the cells of a smaller one at its top left.
        let [width, height] = whole.map(|side| side.min(size));
        let rows = cells.chunks(whole[0] as usize).take(height as usize);
        let cells: Vec<GridCell> = rows.flat_map(|row| &row[..width as usize]).copied().collect();
        files.insert(SCENE, write_scene([width, height], &cells));
        grid["scene"] = SCENE.into();
    }
    add_painter(&mut files, request, grid).map_err(|cause| vec![cause])?;
    for (path, contents) in files.contents.iter_mut().filter(|(path, _)| is_json(path)) {
        let text = formatted(path, contents).map_err(|report| vec![report.to_string()])?;
        *contents = text.into_bytes().into();
    }
    Ok(Imported { files, elements: names.len(), size, warnings })
}

fn described(Flaw { message, block, byte }: &Flaw, xml: &str) -> String {
    let before = &xml[..xml.floor_char_boundary(*byte)];
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let block = block.as_ref().map_or(String::new(), |block| format!(", block {}", quoted(block)));
    format!("{block}, at {}:{column} of its XML: {message}", before.split('\n').count())
}

/// A name of its own for each element.
fn names(documents: &[Document]) -> Vec<String> {
    let written = |(number, document): (usize, &Document)| {
        let name =
            document.top_block(BASE).and_then(|base| base.field("ELEMENT_NAME")).map(str::trim);
        name.filter(|name| !name.is_empty())
            .map_or(format!("Element {number}"), |name| shortened(name, 200).into())
    };
    let mut names: Vec<String> = documents.iter().enumerate().map(written).collect();
    for number in 0..names.len() {
        if names[..number].contains(&names[number]) {
            let mut numbered = (2..).map(|count| format!("{} {count}", names[number]));
            names[number] = numbered.find(|name| !names.contains(name)).unwrap_or_default();
        }
    }
    names
}

fn element(
    number: usize,
    base: Option<Block>,
    mut writer: Writer,
    post: &Post,
) -> Result<Json, Flaw> {
    // Until May 2022, an element's blocks lay inside the first, and not below it.
    let blocks =
        base.map_or(Vec::new(), |base| [base.statements("body"), base.following()].concat());
    let first = writer.chain(&blocks, true)?;
    writer.drop_unread();
    let about = writer.settle_notes().filter(|notes| !notes.is_empty());
    if let Some(first) = first {
        writer.nodes.insert("visit".into(), json!({ "type": "on_visit", "next": first }));
    }
    let colors = base.filter(|_| number < COLORED).map_or(Ok([Color::BLACK; 2]), colors)?;
    let (name, colors) = (&writer.names[number], colors.map(|color| color.to_string()));
    let mut graph =
        json!({ "format": FORMAT, "element": name, "colors": colors, "nodes": writer.nodes });
    let is_hidden = base.is_none() || post.hidden.get(number) == Some(&true);
    let optional = [
        ("about", about.map(Json::from)),
        ("hidden", is_hidden.then_some(true.into())),
        ("allow", writer.has_odd_literal.then(|| json!(["odd_literal"]))),
        ("locals", (!writer.locals.is_empty()).then_some(writer.locals.into())),
    ];
    for (key, value) in optional {
        value.into_iter().for_each(|value| graph[key] = value);
    }
    Ok(graph)
}

/// An element with no second colour has its first twice.
fn colors(base: Block) -> Result<[Color; 2], Flaw> {
    let color =
        |field: &str, missing: Color| match base.field(field).map(str::trim).unwrap_or_default() {
            "" => Ok(missing),
            written => {
                Color::parse(&format!("#{}", written.trim_start_matches('#'))).ok_or_else(|| {
                    base.flaw(format!("its {field} is {}, and not a colour", quoted(written)))
                })
            }
        };
    let first = color("COLOR", Color::BLACK)?;
    Ok([first, color("COLOR2", first)?])
}

/// Adds the painter's interface, and its game.json with nothing but that and the new grid.
fn add_painter(
    files: &mut Files,
    Request { painter, name, .. }: &Request,
    grid: Json,
) -> Result<(), String> {
    let parsed = |path: &str| {
        serde_json::from_slice::<Json>(&painter.read(path)?).map_err(|error| error.to_string())
    };
    let mut components = Vec::new();
    for path in
        [painter.list("components/interface")?, painter.list("functions/interface")?].concat()
    {
        components.push(parsed(&path)?["component"].take());
        files.insert(&path, painter.read(&path)?);
    }
    let mut game = parsed(GAME_FILE)?;
    let is_of_interface = |kind: &Json| {
        kind["components"].as_array().into_iter().flatten().all(|it| components.contains(it))
    };
    game["objects"]
        .as_object_mut()
        .into_iter()
        .for_each(|kinds| kinds.retain(|_, kind| is_of_interface(kind)));
    let kinds = game["objects"].clone();
    let is_kept = |placement: &Json| {
        placement["object"].as_str().is_some_and(|kind| kinds.get(kind).is_some())
    };
    game["scene"].as_array_mut().into_iter().for_each(|scene| scene.retain(is_kept));
    game.as_object_mut().into_iter().for_each(|game| _ = game.shift_remove("tables"));
    (game["name"], game["variables"]["title"], game["grid"]) = (json!(name), json!(name), grid);
    game["about"] =
        "Elements imported from Sandspiel Studio, with an interface to paint them.".into();
    files.insert(GAME_FILE, game.to_string());
    Ok(())
}
