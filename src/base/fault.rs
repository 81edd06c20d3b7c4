//! Run errors, before the interpreter adds where they happened.

/// Why a flow cannot go on. Boxed, so that results stay small on the paths that succeed.
#[derive(Debug)]
pub struct Fault(Box<Cause>);

#[derive(Debug)]
struct Cause {
    message: String,
    help: Option<String>,
    is_limit: bool,
}

pub type Outcome<T = ()> = Result<T, Fault>;

/// Gives the `Err` of an ordinary run error with a formatted message.
macro_rules! fail {
    ($($message:tt)*) => { Err($crate::base::Fault::new(format!($($message)*))) };
}
pub(crate) use fail;

impl Fault {
    #[cold]
    pub fn new(message: String) -> Self {
        Self(Box::new(Cause { message, help: None, is_limit: false }))
    }

    /// A limit was passed, which ends the flow's senders too.
    #[cold]
    pub fn limit(message: String) -> Self {
        Self(Box::new(Cause { message, help: None, is_limit: true }))
    }

    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub fn is_limit(&self) -> bool {
        self.0.is_limit
    }
}
