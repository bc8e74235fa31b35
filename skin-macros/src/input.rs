//! The macro's arguments.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use headerify::Config;
use headerify::internal::{Kind, OPTIONS, Replacement, Value};
use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Ident, Lit, LitBool, LitStr, Result, Token, Visibility};

pub struct Input {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    /// The model's path, where errors and warnings point.
    pub span: Span,
    pub config: Config,
}

impl Parse for Input {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![mod]>().map_err(|error| {
            Error::new(error.span(), r#"expected a module: `mod hero = "assets/hero.dae"`"#)
        })?;
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        let model: LitStr = input.parse()?;
        let mut config = Config::new(path(model.value()));
        let mut given = HashSet::new();
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if !input.is_empty() {
                let name: Ident = input.parse()?;
                if !given.insert(name.clone()) {
                    return Err(Error::new(name.span(), format!("`{name}` is given twice")));
                }
                config = option(config, &name, input)?;
            }
        }
        Ok(Self { attributes, visibility, name, span: model.span(), config })
    }
}

fn option(mut config: Config, name: &Ident, input: ParseStream<'_>) -> Result<Config> {
    input.parse::<Token![=]>()?;
    if name == "clips_from" {
        return Ok(strings(input)?
            .iter()
            .map(|file| path(file.value()))
            .fold(config, Config::clips_from));
    }
    let Some(option) = OPTIONS.iter().find(|option| name == option.name) else {
        let names: Vec<_> = OPTIONS.iter().map(|option| option.name).collect();
        let names = names.join(", ");
        let message = format!("no such option: `{name}`; expected one of clips_from, {names}");
        return Err(Error::new(name.span(), message));
    };
    let mut apply =
        |span, value| option.apply(&mut config, value).map_err(|cause| Error::new(span, cause));
    match option.kind {
        Kind::Flag => apply(input.span(), Value::Flag(input.parse::<LitBool>()?.value))?,
        Kind::Length => apply(input.span(), Value::Length(number(input)?))?,
        kind => {
            for text in if option.repeats { strings(input)? } else { vec![input.parse()?] } {
                apply(text.span(), from_text(kind, &text)?)?;
            }
        }
    }
    Ok(config)
}

fn from_text(kind: Kind, text: &LitStr) -> Result<Value> {
    Ok(match kind {
        Kind::Path => Value::Path(path(text.value())),
        Kind::Replacement => {
            let Replacement { name, file } =
                text.value().parse().map_err(|cause| Error::new(text.span(), cause))?;
            Value::Replacement(Replacement { name, file: path(file) })
        }
        _ => Value::Word(text.value()),
    })
}

/// From the package's root: in a workspace, rustc runs somewhere else.
fn path(path: impl AsRef<Path>) -> PathBuf {
    PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(path)
}

/// A list in brackets, or one string alone.
fn strings(input: ParseStream<'_>) -> Result<Vec<LitStr>> {
    if input.peek(LitStr) {
        return Ok(vec![input.parse()?]);
    }
    let list;
    syn::bracketed!(list in input);
    Ok(list.parse_terminated(<LitStr as Parse>::parse, Token![,])?.into_iter().collect())
}

fn number(input: ParseStream<'_>) -> Result<f64> {
    match input.parse()? {
        Lit::Float(number) => number.base10_parse(),
        Lit::Int(number) => number.base10_parse(),
        other => Err(Error::new(other.span(), "expected a number")),
    }
}
