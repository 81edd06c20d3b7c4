//! The requests that read a file: completion, hover, signatures, definitions and references.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use gen_lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind, CompletionList, CompletionParams,
    CompletionResponse, Definition, DefinitionParams, DefinitionResponse, DocumentHighlight,
    DocumentHighlightKind, DocumentHighlightParams, Documentation, Hover, HoverParams,
    InsertTextFormat, Location, ParameterInformation, ParameterInformationLabel, ReferenceParams,
    SignatureHelp, SignatureHelpParams, SignatureInformation, TextDocumentPositionParams,
};

use super::capabilities::{Abilities, Markup};
use super::lines::Lines;
use super::revision::Revision;
use crate::base::Access;
use crate::tools::assist::{Completion, File, Index, Mention, Signature};
use crate::tools::diagram::Category;
use crate::tools::reference::Page;

/// A request's result, or why it is refused.
pub type Answer<T> = Result<Option<T>, String>;

/// The file that a request is about.
pub struct Asked {
    pub revision: Arc<Revision>,
    pub path: String,
    pub lines: Lines,
    pub abilities: Abilities,
}

impl Asked {
    /// Waits for the check of its revision.
    pub fn file(&self) -> File<'_> {
        self.file_with(self.revision.index())
    }

    fn file_with<'a>(&'a self, index: &'a Index) -> File<'a> {
        File { index, folder: &*self.revision, path: &self.path, text: &self.lines.text }
    }

    pub fn offset(&self, at: &TextDocumentPositionParams) -> usize {
        self.lines.offset(at.position)
    }

    pub fn mention(&self, at: &TextDocumentPositionParams) -> Option<Mention> {
        self.file().mention_at(self.offset(at))
    }
}

/// Each place is a path and a range.
pub fn locations(
    revision: &Revision,
    places: impl IntoIterator<Item = (String, Range<usize>)>,
) -> Vec<Location> {
    let mut files = BTreeMap::new();
    let locate = |(path, range): (String, Range<usize>)| {
        let (uri, lines) =
            files.entry(path).or_insert_with_key(|path| (revision.uri(path), revision.lines(path)));
        Location { uri: uri.clone(), range: lines.range(range) }
    };
    places.into_iter().map(locate).collect()
}

fn documentation(page: &Page, markup: Markup) -> Option<Documentation> {
    (!page.is_empty()).then(|| markup.of(page).into())
}

pub fn completion(asked: &Asked, params: CompletionParams) -> Answer<CompletionResponse> {
    let (index, is_current) = asked.revision.quick_index(&asked.path);
    let completions =
        asked.file_with(&index).complete(asked.offset(&params.text_document_position_params));
    let is_incomplete = !is_current || completions.iter().any(|it| it.filter.is_some());
    let digits = completions.len().to_string().len();
    let item = |(rank, completion): (usize, Completion)| {
        let Completion { label, filter, category, detail, help, range, text, snippet, comma } =
            completion;
        let snippet = snippet.filter(|_| asked.abilities.has_snippets);
        CompletionItem {
            kind: Some(completion_kind(category)),
            detail: Some(detail).filter(|detail| !detail.is_empty()),
            documentation: documentation(&help, asked.abilities.completion),
            sort_text: Some(format!("{rank:0digits$}")),
            filter_text: filter.or_else(|| Some(label.clone())),
            insert_text_format: snippet.is_some().then_some(InsertTextFormat::Snippet),
            text_edit: Some(asked.lines.edit((range, snippet.unwrap_or(text))).into()),
            additional_text_edits: comma.map(|at| vec![asked.lines.edit((at..at, ",".into()))]),
            label,
            ..CompletionItem::default()
        }
    };
    let items = completions.into_iter().enumerate().map(item).collect();
    Ok(Some(CompletionList { is_incomplete, items, ..CompletionList::default() }.into()))
}

fn completion_kind(category: Category) -> CompletionItemKind {
    match category {
        Category::Variable => CompletionItemKind::Variable,
        Category::Field => CompletionItemKind::Field,
        Category::Function => CompletionItemKind::Function,
        Category::Structure => CompletionItemKind::Struct,
        Category::Event => CompletionItemKind::Event,
        Category::Graph => CompletionItemKind::Class,
        Category::Node => CompletionItemKind::Reference,
        Category::Key => CompletionItemKind::Property,
        Category::Keyword => CompletionItemKind::Keyword,
        Category::Value => CompletionItemKind::EnumMember,
        Category::File => CompletionItemKind::File,
    }
}

pub fn signature_help(asked: &Asked, params: SignatureHelpParams) -> Answer<SignatureHelp> {
    let (index, _) = asked.revision.quick_index(&asked.path);
    let offset = asked.offset(&params.text_document_position_params);
    let Some((signature, active)) = asked.file_with(&index).signature_at(offset) else {
        return Ok(None);
    };
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut next = units(&signature.opening);
    let parameter = |(label, help): &(String, &str)| {
        let offsets = (next, next + units(label));
        next = offsets.1 + units(Signature::SEPARATOR);
        ParameterInformation {
            label: match asked.abilities.has_label_offsets {
                true => ParameterInformationLabel::Tuple(offsets),
                false => ParameterInformationLabel::String(label.clone()),
            },
            documentation: (!help.is_empty()).then(|| Documentation::String(help.to_string())),
        }
    };
    let information = SignatureInformation {
        label: signature.label(),
        documentation: documentation(&signature.help, asked.abilities.signature),
        parameters: Some(signature.parameters.iter().map(parameter).collect()),
        active_parameter: None,
    };
    let active_parameter = active.map(|at| ActiveParameter::Int(at as u32));
    Ok(Some(SignatureHelp {
        signatures: vec![information],
        active_signature: Some(0),
        active_parameter,
    }))
}

pub fn hover(asked: &Asked, params: HoverParams) -> Answer<Hover> {
    let found = asked.file().hover(asked.offset(&params.text_document_position_params));
    Ok(found.map(|(page, range)| Hover {
        contents: asked.abilities.hover.of(&page).into(),
        range: Some(asked.lines.range(range)),
    }))
}

pub fn definition(asked: &Asked, params: DefinitionParams) -> Answer<DefinitionResponse> {
    let places = asked.file().definitions(asked.offset(&params.text_document_position_params));
    Ok((!places.is_empty())
        .then(|| Definition::LocationList(locations(&asked.revision, places)).into()))
}

pub fn references(asked: &Asked, params: ReferenceParams) -> Answer<Vec<Location>> {
    let Some(mention) = asked.mention(&params.text_document_position_params) else {
        return Ok(None);
    };
    let mut uses = asked.file().uses(&mention.symbol);
    uses.retain(|it| params.context.include_declaration || it.access != Access::Declare);
    Ok(Some(locations(&asked.revision, uses.into_iter().map(|it| (it.path, it.range)))))
}

pub fn highlights(
    asked: &Asked,
    params: DocumentHighlightParams,
) -> Answer<Vec<DocumentHighlight>> {
    let Some(mention) = asked.mention(&params.text_document_position_params) else {
        return Ok(None);
    };
    let highlight = |it: Mention| DocumentHighlight {
        range: asked.lines.range(it.range),
        kind: Some(match it.access {
            Access::Declare => DocumentHighlightKind::Text,
            Access::Set | Access::Send => DocumentHighlightKind::Write,
            Access::Hear | Access::Read => DocumentHighlightKind::Read,
        }),
    };
    let here = asked.file().mentions().into_iter().filter(|it| it.symbol == mention.symbol);
    Ok(Some(here.map(highlight).collect()))
}
