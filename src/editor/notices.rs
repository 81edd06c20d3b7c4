//! The editor's messages: a toast that soon disappears, and a banner that stays until it is closed.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Button, Color32, Context, Id, Order, Rect, Stroke, vec2};

use super::widgets::{icon_button, marked};
use super::{Command, style};
use crate::base::words::capitalised;
use crate::lang::vm::watch::Write;
use crate::tools::debug::{Answer, Moment};
use crate::world::WatchedPart;

#[derive(Default)]
pub struct Notices {
    toast: Option<(String, Color32, Instant)>,
    pub banner: Option<Banner>,
}

pub struct Banner {
    text: String,
    color: Color32,
    /// For an answer to "Who?": the variable, and whether the write that was found changed it.
    asked: Option<(WatchedPart, bool)>,
    /// The only moment of the play at which it is true, if there is one.
    moment: Option<Moment>,
}

impl Notices {
    pub fn info(&mut self, text: impl Into<String>) {
        self.set_toast(text.into(), style::LINE);
    }

    pub fn error(&mut self, text: impl Into<String>) {
        self.set_toast(text.into(), style::ERROR);
    }

    /// `now` is the moment that the debugger is showing. A page has its buttons at the top, so on one the
    /// banner goes below.
    pub fn show(
        &mut self,
        context: &Context,
        area: Rect,
        is_on_page: bool,
        now: Option<Moment>,
    ) -> Option<Command> {
        let widest = (area.width() - 60.0).clamp(100.0, 640.0);
        self.toast.take_if(|(.., until)| *until < Instant::now());
        if let Some((text, color, until)) = &self.toast {
            let place = Area::new(Id::unique(("toast", until))).order(Order::Tooltip);
            let place = place.interactable(false).pivot(Align2::CENTER_BOTTOM);
            place.fixed_pos(area.center_bottom() - vec2(0.0, 16.0)).show(context, |ui| {
                ui.set_max_width(widest);
                let frame = style::popup().stroke(Stroke::new(1.0, *color));
                frame.show(ui, |ui| ui.label(marked(text, 13.0, style::TEXT)));
            });
        }

        self.banner.take_if(|banner| banner.moment.is_some() && banner.moment != now);
        let Banner { text, color, asked, .. } = self.banner.as_ref()?;
        let (mut is_closed, mut query) = (false, None);
        let (pivot, at) = match is_on_page {
            true => (Align2::CENTER_BOTTOM, area.center_bottom() - vec2(0.0, 60.0)),
            false => (Align2::CENTER_TOP, area.center_top() + vec2(0.0, 12.0)),
        };
        Area::new(Id::unique(("banner", text))).pivot(pivot).fixed_pos(at).show(context, |ui| {
            style::popup().stroke(Stroke::new(1.0, *color)).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.scope(|ui| {
                        ui.set_max_width(widest - if asked.is_some() { 140.0 } else { 30.0 });
                        // The button stays under the pointer from one answer to the next.
                        if asked.is_some() {
                            ui.set_min_width(widest - 140.0);
                        }
                        ui.add(egui::Label::new(marked(text, 13.0, style::TEXT)).wrap());
                    });
                    let label = |is_change| if is_change { "And before?" } else { "Last change" };
                    let button =
                        |is_change| Button::new(label(is_change)).min_size(vec2(100.0, 0.0));
                    query =
                        asked.clone().filter(|&(_, is_change)| ui.add(button(is_change)).clicked());
                    is_closed = icon_button(ui, "×", "Close");
                });
            });
        });
        self.banner.take_if(|_| is_closed);
        query.map(|(watched, _)| Command::debug(move |it| it.who_wrote(watched, false)))
    }

    #[cfg(test)]
    pub fn last(&self) -> Option<&str> {
        self.toast.as_ref().map(|(text, ..)| text.as_str())
    }

    fn set_toast(&mut self, text: String, color: Color32) {
        let reading = Duration::from_millis(1500 + 55 * text.len().min(200) as u64);
        self.toast = Some((sentence(&text), color, Instant::now() + reading));
    }
}

/// Starts with a capital, unless it starts with a file's path.
fn sentence(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    if first_word.trim_end_matches('.').contains(['/', '.']) {
        text.into()
    } else {
        capitalised(text)
    }
}

impl Banner {
    pub fn new(text: String, color: Color32) -> Self {
        Self { text, color, asked: None, moment: None }
    }

    pub fn outcome(outcome: &Result<String, String>) -> Self {
        match outcome {
            Ok(text) => Self::new(text.clone(), style::GOOD),
            Err(cause) => Self::new(sentence(cause), style::ERROR),
        }
    }

    pub fn answer(Answer { watched, name, write }: Answer, moment: Moment) -> Self {
        let by_node = write.as_ref().filter(|(_, it)| it.step_point.is_some());
        let asked = by_node.map(|(_, it)| (watched, it.is_change));
        let text = match write {
            None => format!("Nothing wrote {name} before this moment"),
            Some((step, Write { step_point, before, after, is_change, is_tween, is_by_hand })) => {
                match (step_point, before) {
                    _ if is_by_hand => format!("You set {name} to {after} in step {step}"),
                    (_, None) => {
                        format!("{name} was {after} when its object was created, in step {step}")
                    }
                    (None, Some(before)) => format!(
                        "No node wrote {name}. It went from {before} to {after} in step {step}, by \
                         motion, an animation, its property's expression, a restart or the script"
                    ),
                    _ if is_tween => format!("This node started a tween of {name} in step {step}"),
                    (_, Some(before)) if is_change && after == Write::NO_ENTRY => {
                        format!("This node removed {name}, which was {before}, in step {step}")
                    }
                    (_, Some(before)) if is_change && before == Write::NO_ENTRY => {
                        format!("This node added {name}, as {after}, in step {step}")
                    }
                    (_, Some(before)) if is_change => {
                        format!("This node changed {name} from {before} to {after} in step {step}")
                    }
                    _ => format!(
                        "This node set {name} to {after} in step {step}, but it already had that value"
                    ),
                }
            }
        };
        Self { text, color: style::LIVE, asked, moment: Some(moment) }
    }
}
