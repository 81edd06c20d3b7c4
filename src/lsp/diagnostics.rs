//! The thread that checks games, publishes their diagnostics and, while nothing is typed, watches the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticSeverity, DiagnosticTag, Message, PublishDiagnosticsNotification,
    PublishDiagnosticsParams, Uri,
};

use super::lines::Lines;
use super::revision::{Buffer, Revision};
use super::{Event, client, guarded};
use crate::base::{Lint, Problem};
use crate::content::format::{GAME_FILE, library, script_paths};
use crate::tools::assist::{Index, check_script, kind_of};
use crate::tools::schema::FileKind;

/// How long typing must pause before the work that can wait is done.
const QUIET: Duration = Duration::from_millis(30);
/// The time between looks at the disk, or this many times what a look takes if that is more.
const POLL_INTERVAL: Duration = Duration::from_millis(300);
const INTERVAL_PER_POLL_TIME: u32 = 50;

/// A problem, and whether it is only one that an unreached node would have if a trigger reached it.
pub type Finding = (Problem, bool);

/// Those of one file. The problems of the library and of folders, which no editor can open, count as game.json's.
pub fn findings(revision: &Revision, path: &str) -> Vec<Finding> {
    let checked = revision.checked();
    if !revision.has(GAME_FILE) {
        return Vec::new();
    }
    let problems = match kind_of(path) {
        Some(FileKind::Script) => {
            check_script(checked.game.as_ref(), revision, path).problems().to_vec()
        }
        _ => checked.problems().iter().filter(|problem| home(problem) == path).cloned().collect(),
    };
    let may_hide_some = |it: &Problem| it.is_error() || it.lint == Some(Lint::UnusedNode);
    let is_open_graph =
        revision.buffers.contains_key(path) && matches!(kind_of(path), Some(FileKind::Graph));
    let latent =
        (is_open_graph && problems.iter().any(may_hide_some)).then(|| checked.latent_errors(path));
    let latent = latent.into_iter().flatten().map(|problem| (problem, true));
    problems.into_iter().map(|problem| (problem, false)).chain(latent).collect()
}

fn home(problem: &Problem) -> &str {
    let path = problem.path.trim_start_matches("./");
    if library::has_path(path) || !path.contains('/') && !path.contains('.') {
        GAME_FILE
    } else {
        path
    }
}

pub fn diagnostic((problem, is_latent): &Finding, path: &str, lines: &Lines) -> Diagnostic {
    let is_elsewhere = problem.path.trim_start_matches("./") != path;
    let mut message = if is_elsewhere { problem.in_one_line() } else { problem.message.clone() };
    let latent = is_latent.then_some("this will be an error once a trigger reaches the node");
    let notes = problem.notes.iter().map(String::as_str).chain(latent).map(|note| ("note", note));
    for (label, line) in notes.chain(problem.help.as_deref().map(|help| ("help", help))) {
        message += &format!("\n{label}: {line}");
    }
    let is_unused =
        matches!(problem.lint, Some(Lint::UnusedNode | Lint::UnusedMode | Lint::UnusedVariable));
    Diagnostic {
        range: lines.range(if is_elsewhere { 0..0 } else { problem.bytes.clone() }),
        severity: Some(match problem.lint {
            _ if *is_latent => DiagnosticSeverity::Information,
            Some(_) => DiagnosticSeverity::Warning,
            None => DiagnosticSeverity::Error,
        }),
        code: problem.lint.map(|lint| Code::String(lint.name().into())),
        source: Some("wireplay".into()),
        message: Message::String(message),
        tags: is_unused.then(|| vec![DiagnosticTag::Unnecessary]),
        ..Diagnostic::default()
    }
}

/// What the editor was last told of a file.
struct Published {
    uri: Uri,
    buffer: Option<Arc<Buffer>>,
    diagnostics: Vec<Diagnostic>,
}

struct Watched {
    revision: Arc<Revision>,
    published: BTreeMap<String, Published>,
    /// Whether the revision has still to be indexed.
    has_work_left: bool,
}

/// Runs until no more revisions can come. One that a newer one has replaced is skipped.
pub fn check_games(revisions: &Receiver<Arc<Revision>>, events: &Sender<Event>) {
    let (mut games, mut rest) = (BTreeMap::<PathBuf, Watched>::new(), POLL_INTERVAL);
    loop {
        match revisions.recv_timeout(rest) {
            Ok(revision) if revision.is_superseded() => {}
            Ok(revision) => {
                let older = games.remove(&revision.root);
                let (published, _older) = older.map(|it| (it.published, it.revision)).unzip();
                let mut game = Watched {
                    revision,
                    published: published.unwrap_or_default(),
                    has_work_left: true,
                };
                guarded(|| game.check());
                games.insert(game.revision.root.clone(), game);
                rest = QUIET;
            }
            Err(RecvTimeoutError::Timeout) => {
                for game in games.values_mut().filter(|game| game.has_work_left) {
                    game.has_work_left = false;
                    guarded(|| game.revision.index());
                }
                let began = Instant::now();
                if games.values().any(|game| game.revision.disk.refreshed(|_| false).is_some()) {
                    _ = events.send(Event::DiskChanged);
                }
                rest = POLL_INTERVAL.max(began.elapsed() * INTERVAL_PER_POLL_TIME);
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

impl Watched {
    fn check(&mut self) {
        let revision = self.revision.clone();
        let checked = revision.checked();
        // By the time that a game's diagnostics are seen, completion knows its names. Only the
        // second check that a half-typed file takes is left for a pause.
        let older = revision.latest_index();
        if older.is_none() || !Index::takes_check(checked, &*revision) {
            revision.index();
        }
        let mut closed: BTreeSet<String> =
            checked.problems().iter().map(|it| home(it).into()).collect();
        closed.extend(self.published.keys().cloned());
        closed.extend(script_paths(&*revision).unwrap_or_default());
        closed.retain(|path| !revision.buffers.contains_key(path));
        // What is being typed in comes first.
        let mut open = Vec::from_iter(revision.buffers.keys().cloned());
        open.sort_by_key(|path| self.has_told_of(path));
        for path in open.into_iter().chain(closed).take_while(|_| !revision.is_superseded()) {
            self.publish(path);
        }
        // Freeing it has waited until now.
        drop(older);
    }

    /// Whether the last diagnostics of a file were for the buffer that it has now, or likewise for none.
    fn has_told_of(&self, path: &str) -> bool {
        let told = self.published.get(path).and_then(|it| it.buffer.as_ref());
        told.map(Arc::as_ptr) == self.revision.buffers.get(path).map(Arc::as_ptr)
    }

    fn publish(&mut self, path: String) {
        let revision = &*self.revision;
        let found = if revision.has(&path) || kind_of(&path).is_none() {
            findings(revision, &path)
        } else {
            Vec::new()
        };
        let lines = (!found.is_empty()).then(|| revision.lines(&path));
        let diagnostics = Vec::from_iter(
            lines.iter().flat_map(|lines| found.iter().map(|it| diagnostic(it, &path, lines))),
        );
        let old = self.published.get(&path);
        if self.has_told_of(&path) && old.map_or(&[][..], |old| &old.diagnostics) == diagnostics {
            return;
        }
        let buffer = revision.buffers.get(&path).cloned();
        // A file that has been closed keeps the editor's spelling of its URI, so that this replaces what it has.
        let uri = old
            .filter(|_| buffer.is_none())
            .map_or_else(|| revision.uri(&path), |old| old.uri.clone());
        client::notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
            uri: uri.clone(),
            version: revision.version(&path),
            diagnostics: diagnostics.clone(),
        });
        self.published.insert(path, Published { uri, buffer, diagnostics });
    }
}
