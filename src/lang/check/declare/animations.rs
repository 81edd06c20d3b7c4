//! Sprite animations and timelines.

use super::Context;
use super::sprites::{check_frame, named_sprite};
use crate::base::vectors::is_finite;
use crate::base::{Access, SymbolKind};
use crate::world::{Animation, Catalog, Timeline};

pub fn animations(catalog: &mut Catalog, context: &mut Context) {
    let diagnostics = &mut *context.diagnostics;
    for (name, entry) in context.game.animations.sorted() {
        let sprite =
            entry.sprite.as_ref().and_then(|name| named_sprite(name, catalog, diagnostics));
        entry.frames.iter().for_each(|frame| check_frame(frame, sprite.as_deref(), diagnostics));
        let mut frames: Vec<f64> = entry.frames.iter().map(|frame| frame.value as f64).collect();
        if frames.is_empty() {
            frames.push(0.0);
            diagnostics.error_once(entry.frames.span, "an animation has at least one frame");
        }
        if let Some(steps) = entry.steps.as_ref().filter(|steps| steps.value == 0) {
            diagnostics.error_once(steps.span, "a frame lasts at least one step");
        }
        let steps_each = entry.steps.as_ref().map_or(6, |steps| steps.max(1)) as f64;
        let loops = entry.loops.unwrap_or(true);
        catalog.animations.add(name, Animation { sprite, frames, steps_each, loops });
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
