//! The debugger's buttons, and the timeline.

use egui::{Align, Align2, Button, Layout, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::base::STEPS_PER_SECOND;
use crate::base::words::{grouped, printable};
use crate::editor::dialogs::Purpose;
use crate::editor::keys::{back_one_step, toggle_pause};
use crate::editor::mode::Mode;
use crate::editor::testing::TestAction;
use crate::editor::widgets::{dim, tool};
use crate::editor::{Command, Commands, Session, style};
use crate::tools::debug::Debugger;

type Tool = (&'static str, &'static str, fn(&mut Debugger));

const STEPS: [Tool; 2] = [
    ("⏴ Step", "Back one game step (Shift+F7)", back_one_step),
    ("Step ⏵", "Forward one game step (F7)", Debugger::advance_step),
];
const NODES: [Tool; 4] = [
    ("Back", "Back to the node that ran before (F8)", Debugger::step_back),
    ("Into", "To the next node that runs (F11)", Debugger::step_into),
    ("Over", "To the next node, past calls and events (F10)", Debugger::step_over),
    ("Out", "To the end of this Function or flow (Shift+F11)", Debugger::step_out),
];

fn clock(step: u64) -> String {
    let seconds = step / STEPS_PER_SECOND as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub fn transport(ui: &mut Ui, session: &mut Session, commands: &mut Commands) {
    let is_making_test = session.is_making_test();
    let Some(debugger) = &mut session.debugger else {
        ui.label(dim("The game is not running."));
        return;
    };
    if !matches!(session.mode, Mode::Free) {
        ui.horizontal(|ui| mode_row(ui, &session.mode, debugger, is_making_test, commands));
    }
    ui.horizontal(|ui| {
        let label = match (debugger.is_running(), debugger.is_in_the_past()) {
            (true, _) => "⏸ Pause",
            (false, true) => "⏵ Replay",
            (false, false) => "⏵ Play",
        };
        let play = Button::new(label).min_size(vec2(80.0, 0.0)).selected(!debugger.is_running());
        if ui.add(play).on_hover_text("F6").clicked() {
            toggle_pause(debugger);
        }
        if tool(ui, "Restart", "Start again from step 0 (F5)", true) {
            commands.push(Command::Restart);
        }
        for tools in [&STEPS[..], &NODES] {
            ui.separator();
            let clicked = tools.iter().filter(|(label, help, _)| tool(ui, label, help, true));
            clicked.for_each(|(.., act)| act(debugger));
        }
        ui.separator();
        let help = "Discard the player input recorded after this step, and take control";
        if tool(ui, "Play on from here", help, debugger.is_in_the_past()) {
            debugger.play_on_from_here();
            commands.push(Command::FocusGame);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let label = if is_making_test { "Saving…" } else { "Save as test" };
            if tool(ui, label, "Turn the play up to this step into a test", !is_making_test) {
                commands.push(ask_to_save_test(debugger));
            }
            if ui.toggle_value(&mut session.is_muted, "Mute").changed() {
                session.speaker.hush();
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| status(ui, debugger));
        });
    });
    timeline(ui, debugger);
}

fn ask_to_save_test(debugger: &mut Debugger) -> Command {
    debugger.pause();
    Purpose::SaveTest.ask("")
}

/// Says that a script is on the timeline or a test is being recorded, and offers the way out.
fn mode_row(
    ui: &mut Ui,
    mode: &Mode,
    debugger: &mut Debugger,
    is_making_test: bool,
    commands: &mut Commands,
) {
    let (leave, text) = match mode.script_name() {
        Some(name) => {
            ("Back to free play", format!("The timeline shows the script {}", printable(&name)))
        }
        None => {
            let finish = Button::new("Finish and save").selected(true);
            if ui.add_enabled(!is_making_test, finish).clicked() {
                commands.push(ask_to_save_test(debugger));
            }
            ("Cancel", "⏺ Recording a test. Play the game on the right, and then finish".into())
        }
    };
    if ui.button(leave).clicked() {
        commands.push(Command::Test(TestAction::FreePlay));
    }
    ui.add(egui::Label::new(dim(text).color(style::LIVE)).truncate());
}

fn status(ui: &mut Ui, debugger: &mut Debugger) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    if let Some(step) = debugger.busy_at() {
        if ui.button("Stop").clicked() {
            debugger.stop_running_test();
            debugger.pause();
        }
        let doing = match debugger.is_running_test() {
            true => "Playing the script",
            false => "Searching earlier steps",
        };
        ui.colored_label(style::LIVE, format!("{doing}: step {}", grouped(step)));
        return;
    }
    let step = grouped(debugger.step());
    let words = match debugger.stop() {
        Some(_) => format!("Stopped in step {step}"),
        None if debugger.world().scenes.has_quit => format!("Step {step}: the game has quit"),
        None if debugger.is_running() => format!("Step {step}"),
        None => format!("Paused after step {step}"),
    };
    let color = if debugger.is_running() { style::DIM } else { style::LIVE };
    let size = debugger.bytes() >> 20;
    ui.colored_label(color, words)
        .on_hover_text(format!("The history for rewinding uses {size} MB of memory"));
}

fn timeline(ui: &mut Ui, debugger: &mut Debugger) {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::CLICK | Sense::DRAG);
    let (first, last) = debugger.steps().into_inner();
    let track = Rect::from_center_size(area.center(), vec2(area.width() - 96.0, 6.0));
    let length = (last - first) as f32;
    let x_of = |step: u64| {
        track.left() + track.width() * step.saturating_sub(first) as f32 / length.max(1.0)
    };
    let share_at = |x: f32| ((x - track.left()) / track.width()).clamp(0.0, 1.0);
    let step_at = |x: f32| first + (share_at(x) * length).round() as u64;
    if let Some(pointer) = response.interact_pointer_pos() {
        let error = debugger
            .error_steps()
            .find(|(step, _)| response.clicked() && (x_of(*step) - pointer.x).abs() < 4.0);
        let (step, step_point) =
            error.map_or((step_at(pointer.x), None), |(step, step_point)| (step, Some(step_point)));
        if step != debugger.step() || step_point.is_some() || debugger.is_running() {
            debugger.go_to(step, step_point);
        }
    }
    let (painter, now) = (ui.painter(), x_of(debugger.step()));
    let color = if debugger.is_running() { style::ACCENT } else { style::LIVE };
    painter.rect_filled(track, 3, style::LINE);
    painter.rect_filled(track.with_max_x(now), 3, color.gamma_multiply(0.55));
    let changes = debugger.changed_steps().map(|step| (step, style::GOOD));
    for (step, color) in changes.chain(debugger.error_steps().map(|(step, _)| (step, style::ERROR)))
    {
        painter.vline(x_of(step), area.shrink(3.0).y_range(), Stroke::new(2.0, color));
    }
    painter.circle_filled(pos2(now, track.center().y), 7.0, color);
    let font = style::font(12.0, false);
    let time = clock(debugger.step());
    painter.text(area.left_center(), Align2::LEFT_CENTER, time, font.clone(), style::TEXT);
    painter.text(area.right_center(), Align2::RIGHT_CENTER, clock(last), font, style::DIM);
    if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) {
        let step = grouped(step_at(pointer.x));
        response.on_hover_text_at_pointer(format!("Drag to rewind. This is step {step}"));
    }
}
