//! The example that shows a node at work.

/// Runs in a component of the example game's one placement, `Hero`. The reference describes that game.
#[derive(Debug, Default)]
pub struct Example {
    /// A call of a data node, if the example is only that.
    pub expression: &'static str,
    /// Otherwise the component's nodes, one on each line and with no commas between them.
    pub nodes: String,
    /// What it needs in game.json besides.
    pub declarations: &'static str,
    /// The keys of a function that it calls, and that function's nodes.
    pub function: Option<(&'static str, &'static str)>,
    /// Whether the nodes are those of an element, and not of the component.
    pub is_element: bool,
    /// The commands of a script that plays it.
    pub script: String,
    /// The lines that are printed, or the expression's value.
    pub output: String,
}

impl Example {
    pub fn expression(expression: &'static str, value: &str) -> Self {
        Self { expression, output: value.into(), ..Self::default() }
    }

    /// Nodes that have triggers of their own.
    pub fn graph(nodes: &str, prints: &str) -> Self {
        // A line that ends in a comma goes on in the next.
        let lines = Vec::from_iter(nodes.trim().lines().map(str::trim));
        Self {
            nodes: lines.join("\n").replace(",\n", ", "),
            output: prints.into(),
            ..Self::default()
        }
    }

    /// Nodes of which the first runs when the game starts.
    pub fn flow(nodes: &str, prints: &str) -> Self {
        Self::started(r#""start": { "type": "on_start""#, nodes, prints)
    }

    /// The nodes of an element, of which the first runs in each visit.
    pub fn visit(nodes: &str, prints: &str) -> Self {
        Self {
            is_element: true,
            ..Self::started(r#""visit": { "type": "on_visit""#, nodes, prints)
        }
    }

    fn started(trigger: &str, nodes: &str, prints: &str) -> Self {
        let first = nodes.split('"').nth(1).unwrap_or_default();
        Self::graph(&format!("{trigger}, \"next\": \"{first}\" }}\n{nodes}"), prints)
    }

    /// Adds the node `say`, which prints an expression.
    pub fn logging(mut self, expression: &str) -> Self {
        self.nodes += &format!(
            "\n\"say\": {{ \"type\": \"log\", \"value\": {{ \"expr\": \"{expression}\" }} }}"
        );
        self
    }

    /// Adds the node `say`, which prints a text.
    pub fn saying(mut self, text: &str) -> Self {
        self.nodes += &format!("\n\"say\": {{ \"type\": \"log\", \"value\": \"{text}\" }}");
        self
    }

    pub fn declaring(self, declarations: &'static str) -> Self {
        Self { declarations, ..self }
    }

    pub fn calling(self, keys: &'static str, nodes: &'static str) -> Self {
        Self { function: Some((keys, nodes)), ..self }
    }

    pub fn played(self, script: &str) -> Self {
        Self { script: script.into(), ..self }
    }
}
