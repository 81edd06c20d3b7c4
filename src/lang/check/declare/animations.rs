//! Sprite animations and timelines.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Context;
use super::sprites::{check_frame, flipbook, named_sprite};
use crate::base::vectors::is_finite;
use crate::base::words::{count, grouped, quoted};
use crate::base::{
    Access, Diagnostics, Flipbook, IS_WEB_PLAYER, Lint, STEPS_PER_SECOND, Sprite, SymbolKind,
};
use crate::content::format::{AnimationEntry, Json, LONGEST_NAME, Spanned, check_length};
use crate::world::{Animation, Catalog, Timeline};

const USUAL_STEPS: f64 = 6.0;
/// Any number of sprites can name one file, and its tags can overlap.
const MOST_FRAMES_FROM_FILES: usize = 250_000;

pub fn animations(catalog: &mut Catalog, context: &mut Context) {
    // These come first, so that one takes the place of a file's animation with the same name.
    for (name, entry) in context.game.animations.sorted() {
        let animation = declared(entry, catalog, context.diagnostics);
        catalog.animations.add(name, animation);
    }
    add_from_files(catalog, context);
}

fn declared(entry: &AnimationEntry, catalog: &Catalog, diagnostics: &mut Diagnostics) -> Animation {
    let sprite = entry.sprite.as_ref().and_then(|name| named_sprite(name, catalog, diagnostics));
    entry.frames.iter().for_each(|frame| check_frame(frame, sprite.as_deref(), diagnostics));
    let mut frames: Vec<u32> = entry.frames.iter().map(|frame| frame.value as u32).collect();
    if frames.is_empty() {
        frames.push(0);
        diagnostics.error_once(entry.frames.span, "an animation has at least one frame");
    }
    let ends = match (&entry.steps, sprite.as_deref().and_then(flipbook)) {
        (None, Some(flipbook)) => ends_in_file(&frames, flipbook),
        (steps, _) => written_ends(steps.as_ref(), frames.len(), diagnostics),
    };
    let written = entry.frames.iter().map(|frame| frame.value as f64).chain([0.0]);
    let timed = written.zip(ends).collect();
    Animation::new(sprite, timed, frames.len() as u64, entry.loops.unwrap_or(true))
}

/// The step at which each of this many frames ends.
fn written_ends(
    steps: Option<&Spanned<Json>>,
    frames: usize,
    diagnostics: &mut Diagnostics,
) -> Vec<f64> {
    let lengths = match steps.map(|steps| (steps, &steps.value)) {
        Some((_, Json::Array(each))) if each.len() == frames => {
            each.iter().map(|steps| length(steps, diagnostics)).collect()
        }
        Some((steps, Json::Array(each))) => {
            let (numbers, wanted) = (count(each.len(), "number"), count(frames, "frame"));
            diagnostics
                .error(steps.span, format!("`steps` has {numbers}, but there are {wanted}"))
                .help("give one number for each frame, or a single number for all of them");
            vec![USUAL_STEPS; frames]
        }
        Some((steps, _)) => vec![length(steps, diagnostics); frames],
        None => vec![USUAL_STEPS; frames],
    };
    running_totals(lengths.into_iter()).collect()
}

fn length(steps: &Spanned<Json>, diagnostics: &mut Diagnostics) -> f64 {
    let message = match steps.value {
        Json::Number(steps) if (1.0..=u64::MAX as f64).contains(&steps) && steps.fract() == 0.0 => {
            return steps;
        }
        Json::Number(..1.0) => "a frame lasts at least one step".into(),
        Json::Number(_) => "expected a whole number of steps".into(),
        ref other => format!("expected a whole number of steps, found {}", other.described()),
    };
    diagnostics.error_once(steps.span, message);
    USUAL_STEPS
}

/// They are not rounded to whole steps, so that an animation is as long as in its file.
fn ends_in_file(frames: &[u32], flipbook: &Flipbook) -> Vec<f64> {
    let length =
        |&frame: &u32| flipbook.milliseconds.get(frame as usize).map_or(1.0, |&it| it.into());
    let ends = running_totals(frames.iter().map(length));
    ends.map(|milliseconds| milliseconds * f64::from(STEPS_PER_SECOND) / 1000.0).collect()
}

fn running_totals(lengths: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    lengths.scan(0.0, |total, length| {
        *total += length;
        Some(*total)
    })
}

/// Adds `Hero` for all the frames of that sprite's file, and `Hero/walk` for each tag.
fn add_from_files(catalog: &mut Catalog, context: &mut Context) {
    let (diagnostics, mut total) = (&mut *context.diagnostics, 0);
    let warns = !IS_WEB_PLAYER && !context.game.allow.contains(&Lint::UnusedFeature);
    for (name, entry) in context.game.sprites.sorted() {
        let span = entry.picture.span;
        let Some(sprite): Option<Arc<Sprite>> = catalog.sprites.get(name).cloned().flatten() else {
            diagnostics.lose([name.as_str(), &format!("{}/", name.value)]);
            continue;
        };
        let Some(flipbook) = &sprite.picture.flipbook else { continue };
        let whole = (flipbook.frame_count() > 1).then(|| (name.value.clone(), flipbook.whole()));
        let tags =
            flipbook.tags.iter().map(|tag| (format!("{}/{}", name.value, tag.name), tag.clone()));
        let mut seen = BTreeSet::new();
        for (name, tag) in whole.into_iter().chain(tags) {
            let (frames, shown) = tag.cycle();
            total += frames.len();
            if total > MOST_FRAMES_FROM_FILES {
                let most = grouped(MOST_FRAMES_FROM_FILES as u64);
                let message = format!(
                    "the animations of a game's picture files have at most {most} frames in all"
                );
                diagnostics.error(span, message);
                return;
            }
            if name.len() > LONGEST_NAME {
                return check_length(&name, span, diagnostics);
            }
            if warns && !seen.insert(name.clone()) {
                let (path, tag) = (quoted(&entry.picture), quoted(&tag.name));
                let message =
                    format!("{path} has another tag named {tag}, and only the first is used");
                diagnostics
                    .warn(Lint::UnusedFeature, span, message)
                    .help("rename one of them in Aseprite");
            }
            let timed =
                frames.iter().map(|&frame| frame.into()).zip(ends_in_file(&frames, flipbook));
            let count = shown.unwrap_or(frames.len() as u64);
            let animation =
                Animation::new(Some(Arc::clone(&sprite)), timed.collect(), count, shown.is_none());
            catalog.animations.add(&name, animation);
        }
    }
}

pub fn timelines(catalog: &mut Catalog, context: &mut Context) {
    let diagnostics = &mut *context.diagnostics;
    for (name, entry) in context.game.timelines.sorted() {
        for [_, key] in entry.keys.array_windows().filter(|[a, b]| a.step.value >= b.step.value) {
            diagnostics
                .error(key.step.span, "each key comes at a later step than the one before it");
        }
        let steps = entry.keys.last().map_or(0, |key| key.step.value);
        if steps == 0 {
            diagnostics.error_once(entry.keys.span, "a timeline has a key after step 0");
        }
        let (mut offsets, mut tags) = (Vec::new(), Vec::new());
        for key in entry.keys.iter() {
            let step = key.step.value as f64;
            if let Some(tag) = &key.tag {
                diagnostics.symbols.string(Access::Declare, SymbolKind::Tag, tag, tag.span);
                tags.push((step, tag.as_str().into()));
            }
            let offset = key.offset.as_ref().filter(|offset| is_finite(offset.value));
            offsets.extend(offset.map(|offset| (step, offset.value)));
        }
        let loops = entry.loops.unwrap_or(true);
        catalog.timelines.add(name, Timeline { offsets, tags, steps: steps as f64, loops });
    }
}
