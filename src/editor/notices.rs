//! What the editor says: a line that passes, and a banner that stays until it is closed.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Context, Id, Order, RichText, Stroke, vec2};

use super::widgets::icon_button;
use super::{Editor, style};
use crate::base::words::capitalised;
use crate::lang::vm::watch::Write;
use crate::tools::debug::{Answer, Moment};
use crate::world::Watched;

#[derive(Default)]
pub struct Notices {
    passing: Option<(String, Color32, Instant)>,
    pub banner: Option<Banner>,
}

pub struct Banner {
    text: String,
    color: Color32,
    /// What can be asked about again, and whether the write that was found changed it.
    asked: Option<(Watched, bool)>,
    /// The only moment of the play at which it is true, if there is one.
    moment: Option<Moment>,
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.pass(text.into(), style::LINE);
    }

    pub fn refuse(&mut self, text: impl Into<String>) {
        self.pass(text.into(), style::ERROR);
    }

    #[cfg(test)]
    pub fn last(&self) -> Option<&str> {
        self.passing.as_ref().map(|(text, ..)| text.as_str())
    }

    fn pass(&mut self, text: String, color: Color32) {
        let reading = Duration::from_millis(1500 + 55 * text.len().min(200) as u64);
        self.passing = Some((capitalised(&text), color, Instant::now() + reading));
    }
}

impl Banner {
    pub fn good(text: impl Into<String>) -> Self {
        Self { text: text.into(), color: style::GOOD, asked: None, moment: None }
    }

    pub fn warning(text: String) -> Self {
        Self { text, color: style::WARNING, asked: None, moment: None }
    }

    pub fn bad(text: String) -> Self {
        Self { text, color: style::ERROR, asked: None, moment: None }
    }

    pub fn answer(Answer { watched, name, write }: Answer, moment: Option<Moment>) -> Self {
        let asked = write
            .as_ref()
            .filter(|(_, it)| it.step_point.is_some())
            .map(|(_, it)| (watched, it.is_change));
        let text = match write {
            None => format!("Nothing wrote {name} before this moment"),
            Some((step, Write { step_point, before, after, is_change, is_tween, is_by_hand })) => {
                match (step_point, before) {
                    _ if is_by_hand => format!("You set {name} to {after} in step {step}"),
                    (_, None) => {
                        format!("{name} was {after} when its object was made, in step {step}")
                    }
                    (None, Some(before)) => format!(
                        "No node wrote {name}. It went from {before} to {after} in step {step}, by motion, an animation, \
                     an expression that it follows, a restart or the script"
                    ),
                    _ if is_tween => format!("This node started a tween of {name} in step {step}"),
                    (_, Some(before)) if is_change => {
                        format!("This node changed {name} from {before} to {after} in step {step}")
                    }
                    _ => format!(
                        "This node set {name} in step {step}, to the {after} that it was already"
                    ),
                }
            }
        };
        Self { text, color: style::LIVE, asked, moment }
    }
}

impl Editor {
    pub(super) fn show_notices(&mut self, context: &Context) {
        let area = self.canvas_area;
        let widest = (area.width() - 60.0).clamp(100.0, 640.0);
        self.notices.passing.take_if(|(.., until)| *until < Instant::now());
        if let Some((text, color, until)) = &self.notices.passing {
            let place =
                Area::new(Id::new(("passing", until))).order(Order::Tooltip).interactable(false);
            place
                .pivot(Align2::CENTER_BOTTOM)
                .fixed_pos(area.center_bottom() - vec2(0.0, 16.0))
                .show(context, |ui| {
                    ui.set_max_width(widest);
                    let frame = style::popup().stroke(Stroke::new(1.0, *color));
                    frame.show(ui, |ui| ui.label(RichText::new(text).color(style::TEXT)));
                });
        }
        let now = self.session.debugger.as_ref().map(|debugger| debugger.moment());
        self.notices.banner.take_if(|banner| banner.moment.is_some() && banner.moment != now);
        let Some(Banner { text, color, asked, .. }) = &self.notices.banner else { return };
        let (mut is_closed, mut question) = (false, None);
        let place = Area::new(Id::new(("banner", text))).pivot(Align2::CENTER_TOP);
        place.fixed_pos(area.center_top() + vec2(0.0, 12.0)).show(context, |ui| {
            style::popup().stroke(Stroke::new(1.0, *color)).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.scope(|ui| {
                        ui.set_max_width(widest - if asked.is_some() { 140.0 } else { 30.0 });
                        ui.add(egui::Label::new(RichText::new(text).color(style::TEXT)).wrap());
                    });
                    let label = |is_change| if is_change { "And before?" } else { "Last change" };
                    question =
                        asked.filter(|&(_, is_change)| ui.button(label(is_change)).clicked());
                    is_closed = icon_button(ui, "×", "Close");
                });
            });
        });
        self.notices.banner.take_if(|_| is_closed);
        if let Some(((watched, _), debugger)) = question.zip(self.session.debugger.as_mut()) {
            debugger.who_wrote(watched, false);
        }
    }
}
