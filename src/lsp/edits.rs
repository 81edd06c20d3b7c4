//! The requests that give edits for the editor to make: formatting, quick fixes and renames.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, CreateFile, DocumentChange,
    DocumentFormattingParams, MessageType, OptionalVersionedTextDocumentIdentifier,
    PrepareRenameParams, PrepareRenamePlaceholder, PrepareRenameResult, RenameParams,
    ShowMessageNotification, ShowMessageParams, TextDocumentEdit, TextDocumentIdentifier, TextEdit,
    WorkspaceEdit,
};

use super::answers::{Answer, Asked};
use super::client;
use super::diagnostics::{diagnostic, findings};
use crate::tools::assist::{Fix, Splice, difference, kind_of};
use crate::tools::fmt::formatted;
use crate::tools::rename::{Objection, plan_symbol};

/// A file that is not JSON is left as it is. Its diagnostics say why, and an error would interrupt every save.
pub fn formatting(asked: &Asked, _: DocumentFormattingParams) -> Answer<Vec<TextEdit>> {
    let Asked { path, lines, .. } = asked;
    let Some(new) = kind_of(path).and_then(|_| formatted(path, lines.text.as_bytes()).ok()) else {
        return Ok(None);
    };
    let new = lines.with_own_endings(&new);
    Ok(Some(difference(&lines.text, &new).into_iter().map(|splice| lines.edit(splice)).collect()))
}

/// Each file is a path and its splices.
fn workspace_edit(
    asked: &Asked,
    files: impl IntoIterator<Item = (String, Vec<Splice>)>,
) -> WorkspaceEdit {
    let revision = &asked.revision;
    let files = files.into_iter().map(|(path, splices)| {
        let lines = revision.lines(&path);
        (
            path.trim_start_matches("./").to_string(),
            Vec::from_iter(splices.into_iter().map(|it| lines.edit(it))),
        )
    });
    if !asked.abilities.has_versioned_edits {
        let changes = files.map(|(path, edits)| (revision.uri(&path), edits));
        return WorkspaceEdit { changes: Some(changes.collect()), ..WorkspaceEdit::default() };
    }
    let changes = files.flat_map(|(path, edits)| {
        let uri = revision.uri(&path);
        let creation = (!revision.has(&path)).then(|| CreateFile {
            uri: uri.clone(),
            options: None,
            annotation_id: None,
        });
        let text_document = OptionalVersionedTextDocumentIdentifier {
            version: revision.version(&path),
            text_document_identifier: TextDocumentIdentifier { uri },
        };
        let edit =
            TextDocumentEdit { text_document, edits: edits.into_iter().map(Into::into).collect() };
        creation.map(DocumentChange::from).into_iter().chain([edit.into()])
    });
    WorkspaceEdit { document_changes: Some(changes.collect()), ..WorkspaceEdit::default() }
}

pub fn code_actions(asked: &Asked, params: CodeActionParams) -> Answer<Vec<CodeActionResponse>> {
    let is_quick_fix =
        |kind: &CodeActionKind| matches!(kind, CodeActionKind::QuickFix | CodeActionKind::Empty);
    let (range, mut actions) = (params.range, Vec::new());
    if params.context.only.is_some_and(|kinds| !kinds.iter().any(is_quick_fix)) {
        return Ok(Some(actions));
    }
    let all = findings(&asked.revision, &asked.path);
    let all =
        Vec::from_iter(all.iter().map(|it| (&it.0, diagnostic(it, &asked.path, &asked.lines))));
    let mut chosen = Vec::from_iter(
        all.iter().filter(|(_, it)| it.range.start <= range.end && range.start <= it.range.end),
    );
    // A node is often one line, and the cursor is seldom on the very word at fault.
    if chosen.is_empty() {
        chosen.extend(all.iter().filter(|(_, it)| it.range.start.line == range.start.line));
    }
    for (problem, diagnostic) in chosen {
        let can_be_made = |fix: &Fix| {
            asked.revision.has(&fix.path)
                || (asked.abilities.creates_files && asked.abilities.has_versioned_edits)
        };
        actions.extend(asked.file().fixes(problem).into_iter().filter(can_be_made).map(|fix| {
            CodeActionResponse::CodeAction(CodeAction {
                title: fix.title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostic.clone()]),
                is_preferred: fix.is_preferred.then_some(true),
                edit: Some(workspace_edit(asked, [(fix.path, fix.splices)])),
                ..CodeAction::default()
            })
        }));
    }
    Ok(Some(actions))
}

pub fn prepare_rename(asked: &Asked, params: PrepareRenameParams) -> Answer<PrepareRenameResult> {
    let mention = asked.mention(&params.text_document_position_params);
    Ok(mention.filter(|it| asked.file().is_own(&it.symbol)).map(|it| {
        PrepareRenamePlaceholder {
            range: asked.lines.range(it.range),
            placeholder: it.symbol.name.to_string(),
        }
        .into()
    }))
}

pub fn rename(asked: &Asked, params: RenameParams) -> Answer<WorkspaceEdit> {
    let mention = asked.mention(&params.text_document_position_params);
    let mention = mention.ok_or("There is no name here that can be renamed.")?;
    let plan = plan_symbol(&*asked.revision, &mention.symbol, &params.new_name)
        .map_err(Objection::explained)?;
    let message = plan.remarks().join(" ");
    if !message.is_empty() {
        let kind = if plan.warnings.is_empty() { MessageType::Info } else { MessageType::Warning };
        client::notify::<ShowMessageNotification>(ShowMessageParams { kind, message });
    }
    let files = plan.files.into_iter().map(|file| {
        (file.path, file.edits.into_iter().map(|((start, end), new)| (start..end, new)).collect())
    });
    Ok(Some(workspace_edit(asked, files)))
}
