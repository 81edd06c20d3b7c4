//! What the server can do, and what the editor can.

use gen_lsp_types::{MarkupContent, MarkupKind};
use serde_json::{Value, json};

use crate::tools::reference::Page;

/// In the order of [`Color`](crate::tools::assist::Color).
const TOKEN_TYPES: [&str; 10] = [
    "variable",
    "property",
    "function",
    "struct",
    "parameter",
    "namespace",
    "keyword",
    "number",
    "string",
    "operator",
];

/// The response to `initialize`.
pub fn offered() -> Value {
    json!({
        "serverInfo": { "name": "wireplay", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "completionProvider": { "triggerCharacters": ["\"", "$", "@", ".", "'"] },
            "hoverProvider": true,
            "signatureHelpProvider": { "triggerCharacters": ["(", "{", ","] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": { "prepareProvider": true },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "documentFormattingProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] },
                "full": true
            },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } }
        }
    })
}

/// What the editor says that it understands.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub has_snippets: bool,
    pub has_nested_symbols: bool,
    pub has_versioned_edits: bool,
    pub creates_files: bool,
    pub has_label_offsets: bool,
    pub hover: Markup,
    pub completion: Markup,
    pub signature: Markup,
}

#[derive(Clone, Copy)]
pub struct Markup {
    is_markdown: bool,
}

impl Abilities {
    /// Each is looked up by itself, so that a capability of some other form spoils none of these.
    pub fn of(capabilities: &Value) -> Self {
        let document = &capabilities["textDocument"];
        let (item, signature) = (
            &document["completion"]["completionItem"],
            &document["signatureHelp"]["signatureInformation"],
        );
        let markup = |formats: &Value| Markup { is_markdown: formats[0] == "markdown" };
        Self {
            has_snippets: item["snippetSupport"] == true,
            has_nested_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                == true,
            has_versioned_edits: capabilities["workspace"]["workspaceEdit"]["documentChanges"]
                == true,
            creates_files: capabilities["workspace"]["workspaceEdit"]["resourceOperations"]
                .as_array()
                .is_some_and(|it| it.contains(&"create".into())),
            has_label_offsets: signature["parameterInformation"]["labelOffsetSupport"] == true,
            hover: markup(&document["hover"]["contentFormat"]),
            completion: markup(&item["documentationFormat"]),
            signature: markup(&signature["documentationFormat"]),
        }
    }
}

impl Markup {
    pub fn of(self, page: &Page) -> MarkupContent {
        match self.is_markdown {
            true => MarkupContent { kind: MarkupKind::Markdown, value: page.narrow_markdown() },
            false => MarkupContent { kind: MarkupKind::PlainText, value: page.plain() },
        }
    }
}
