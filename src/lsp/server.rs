//! The life of a session, and which handler and thread each message goes to.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use gen_lsp_types::{self as protocol, Range, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::answers::{self, Asked};
use super::capabilities::{Abilities, offered};
use super::client::{Failure, Pending, lock};
use super::lines::Lines;
use super::revision::Buffer;
use super::workspace::{Workspace, file_of};
use super::{Event, diagnostics, edits, guarded, spawn, symbols};
use crate::tools::assist::prepare_schemas;

type Job = Box<dyn FnOnce() + Send>;
type Handler<R> = fn(
    &Asked,
    <R as protocol::Request>::Params,
) -> Result<<R as protocol::Request>::Result, String>;

/// What a request needs before it can be answered.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    /// No check of a large game, so the main thread answers it.
    Nothing,
    Check,
    /// A check of the very files that are on disk now, since it changes them.
    Disk,
}

pub struct Server {
    pub workspace: Workspace,
    unopened: Arc<Mutex<symbols::Unopened>>,
    pending: Pending,
    /// `None` until `initialize`.
    abilities: Option<Abilities>,
    is_shut_down: bool,
    jobs: Sender<Job>,
    threads: [JoinHandle<()>; 2],
}

/// The protocol's own types would take a change whose range is malformed for the whole text.
#[derive(Deserialize)]
struct Change {
    range: Option<Range>,
    text: String,
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn uris(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(|item| item["uri"].as_str())
}

impl Server {
    pub fn start(events: Sender<Event>) -> Self {
        let ((checker, revisions), (jobs, queue)) = (mpsc::channel(), mpsc::channel::<Job>());
        let checking = spawn(move || diagnostics::check_games(&revisions, &events));
        let answering = spawn(move || queue.into_iter().for_each(|job| job()));
        spawn(prepare_schemas);
        let (workspace, pending) = (Workspace::new(checker), Pending::default());
        Self {
            workspace,
            unopened: Arc::default(),
            pending,
            abilities: None,
            is_shut_down: false,
            jobs,
            threads: [checking, answering],
        }
    }

    /// Sends what is still owed. Tells whether the editor had asked for a shutdown.
    pub fn finish(self) -> bool {
        drop((self.workspace, self.jobs));
        self.threads.into_iter().for_each(|thread| _ = thread.join());
        self.is_shut_down
    }

    pub fn take(&mut self, message: Message) {
        match message {
            Message::Request(request) => {
                let id = request.id.clone();
                self.pending.add(&id);
                if let Err(failure) =
                    guarded(|| self.request(request)).unwrap_or_else(|| Err(panicked()))
                {
                    self.pending.respond(id, Err(failure));
                }
            }
            Message::Notification(_) if self.abilities.is_none() || self.is_shut_down => {}
            Message::Notification(notification) => _ = guarded(|| self.notification(notification)),
            Message::Response(_) => {}
        }
    }

    /// Gives nothing for one that is malformed, which the protocol has no way to answer.
    fn notification(&mut self, Notification { method, mut params }: Notification) -> Option<()> {
        let document = &params["textDocument"];
        let (uri, version) =
            (document["uri"].as_str().map(Uri::from), parse(document["version"].clone()).ok());
        match &*method {
            "textDocument/didOpen" => {
                self.workspace.open(Buffer {
                    uri: uri?,
                    version,
                    text: document["text"].as_str()?.into(),
                });
            }
            "textDocument/didChange" => {
                let mut text = self.workspace.buffer(uri.as_ref()?)?.text.clone();
                for change in parse::<Vec<Change>>(params.get_mut("contentChanges")?.take()).ok()? {
                    let lines = Lines::new(text);
                    let range =
                        change.range.map_or(0..lines.text.len(), |range| lines.offsets(range));
                    text = lines.text;
                    text.replace_range(range, &change.text);
                }
                self.workspace.change(Buffer { uri: uri?, version, text });
            }
            "textDocument/didSave" => {
                let saved = self.workspace.buffer(uri.as_ref()?)?;
                self.workspace.open(Buffer {
                    uri: uri?,
                    version: saved.version,
                    text: saved.text.clone(),
                });
            }
            "textDocument/didClose" => self.workspace.close(&uri?),
            "workspace/didChangeWatchedFiles" => {
                self.workspace
                    .reread(&Vec::from_iter(uris(&params["changes"]).filter_map(file_of)));
                uris(&params["changes"]).for_each(|uri| _ = self.workspace.find(uri));
            }
            "workspace/didChangeWorkspaceFolders" => {
                let (event, folders) = (&params["event"], &mut self.workspace.folders);
                uris(&event["removed"])
                    .filter_map(file_of)
                    .for_each(|folder| _ = folders.remove(&folder));
                folders.extend(uris(&event["added"]).filter_map(file_of));
            }
            "$/cancelRequest" => {
                let cancelled = (ErrorCode::RequestCanceled, "the request was cancelled".into());
                self.pending.respond(parse(params["id"].clone()).ok()?, Err(cancelled));
            }
            _ => {}
        }
        Some(())
    }

    fn request(&mut self, request: Request) -> Result<(), Failure> {
        use protocol::{
            CodeActionRequest, CompletionRequest, DefinitionRequest, DocumentFormattingRequest,
            DocumentHighlightRequest, DocumentSymbolRequest, HoverRequest, PrepareRenameRequest,
            ReferencesRequest, RenameRequest, SemanticTokensRequest, SignatureHelpRequest,
            WorkspaceSymbolParams,
        };
        let refusal = |code, message: &str| Err((code, message.to_string()));
        let Some(abilities) = self.abilities else {
            return match &*request.method {
                "initialize" => self.initialize(request),
                _ => refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            };
        };
        match &*request.method.clone() {
            _ if self.is_shut_down => {
                refusal(ErrorCode::InvalidRequest, "the server has shut down")
            }
            "initialize" => refusal(ErrorCode::InvalidRequest, "the server is initialized already"),
            "shutdown" => {
                self.is_shut_down = true;
                self.queue(request.id, || Ok(Value::Null));
                Ok(())
            }
            "workspace/symbol" => {
                let WorkspaceSymbolParams { query, .. } = parse(request.params)?;
                let games = Vec::from_iter(self.workspace.revisions().cloned());
                let (folders, unopened) = (self.workspace.folders.clone(), self.unopened.clone());
                self.queue(request.id, move || {
                    Ok(json!(lock(&unopened).search(&games, &folders, &query)))
                });
                Ok(())
            }
            method => {
                let mut route = Route { server: self, abilities, request };
                match method {
                    "textDocument/completion" => {
                        route.to::<CompletionRequest>(Needs::Nothing, answers::completion)
                    }
                    "textDocument/signatureHelp" => {
                        route.to::<SignatureHelpRequest>(Needs::Nothing, answers::signature_help)
                    }
                    "textDocument/formatting" => {
                        route.to::<DocumentFormattingRequest>(Needs::Nothing, edits::formatting)
                    }
                    "textDocument/documentSymbol" => {
                        route.to::<DocumentSymbolRequest>(Needs::Nothing, symbols::outline)
                    }
                    "textDocument/semanticTokens/full" => {
                        route.to::<SemanticTokensRequest>(Needs::Nothing, symbols::colors)
                    }
                    "textDocument/hover" => route.to::<HoverRequest>(Needs::Check, answers::hover),
                    "textDocument/definition" => {
                        route.to::<DefinitionRequest>(Needs::Check, answers::definition)
                    }
                    "textDocument/references" => {
                        route.to::<ReferencesRequest>(Needs::Check, answers::references)
                    }
                    "textDocument/documentHighlight" => {
                        route.to::<DocumentHighlightRequest>(Needs::Check, answers::highlights)
                    }
                    "textDocument/codeAction" => {
                        route.to::<CodeActionRequest>(Needs::Check, edits::code_actions)
                    }
                    "textDocument/prepareRename" => {
                        route.to::<PrepareRenameRequest>(Needs::Check, edits::prepare_rename)
                    }
                    "textDocument/rename" => route.to::<RenameRequest>(Needs::Disk, edits::rename),
                    _ => refusal(
                        ErrorCode::MethodNotFound,
                        &format!("there is no method `{method}`"),
                    ),
                }
            }
        }
    }

    fn initialize(&mut self, Request { id, params, .. }: Request) -> Result<(), Failure> {
        let folders = uris(&params["workspaceFolders"]).chain(params["rootUri"].as_str());
        self.workspace.folders = folders.filter_map(file_of).collect();
        self.abilities = Some(Abilities::of(&params["capabilities"]));
        self.pending.respond(id, Ok(offered()));
        Ok(())
    }

    /// Has the second thread answer, unless the request has been cancelled by the time its turn comes.
    fn queue(
        &self,
        id: RequestId,
        answer: impl FnOnce() -> Result<Value, Failure> + Send + 'static,
    ) {
        let pending = self.pending.clone();
        _ = self.jobs.send(Box::new(move || {
            if pending.has(&id) {
                pending.respond(id, guarded(answer).unwrap_or_else(|| Err(panicked())));
            }
        }));
    }
}

fn panicked() -> Failure {
    (ErrorCode::InternalError, "this is a fault in wireplay; the server's log has more".into())
}

/// A request about one file.
struct Route<'a> {
    server: &'a mut Server,
    abilities: Abilities,
    request: Request,
}

impl Route<'_> {
    fn to<R: protocol::Request + 'static>(
        &mut self,
        needs: Needs,
        handler: Handler<R>,
    ) -> Result<(), Failure> {
        let Self { server, abilities, request } = self;
        let uri = request.params["textDocument"]["uri"].as_str().unwrap_or_default().to_string();
        let (id, abilities, params) =
            (request.id.clone(), *abilities, parse(request.params.take())?);
        // Looking at a small game's files costs less than an answer that is out of date.
        if needs == Needs::Disk || server.workspace.revisions().all(|game| !game.is_large()) {
            server.workspace.refresh();
        }
        let Some((revision, path)) = server.workspace.find(&uri) else {
            server.pending.respond(id, Ok(Value::Null));
            return Ok(());
        };
        let answer = move || {
            // Editors ask again, and checking each keystroke of a large game would fall ever further behind.
            if needs != Needs::Nothing
                && revision.is_superseded()
                && !revision.is_indexed()
                && revision.is_large()
            {
                return Err((ErrorCode::ContentModified, "the game has changed meanwhile".into()));
            }
            let asked = Asked {
                lines: revision.lines(&path),
                revision: Arc::clone(&revision),
                path,
                abilities,
            };
            handler(&asked, params)
                .map(|result| json!(result))
                .map_err(|message| (ErrorCode::RequestFailed, message))
        };
        match needs {
            Needs::Nothing => server.pending.respond(id, answer()),
            Needs::Check | Needs::Disk => server.queue(id, answer),
        }
        Ok(())
    }
}
