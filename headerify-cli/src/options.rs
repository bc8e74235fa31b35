//! The converter's options as flags.

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use headerify::Config;
use headerify::internal::{Kind, OPTIONS, OptionSpec, Value};

/// `tangents` alone has a default that is neither true nor false, and so two flags.
const NO_TANGENTS: &str = "no-tangents";

/// The options that were given. Any other is left to the manifest.
pub struct OptionFlags(Vec<(&'static OptionSpec, Value)>);

impl OptionFlags {
    pub fn apply(&self, mut config: Config) -> Config {
        for (option, value) in &self.0 {
            option.apply(&mut config, value.clone()).expect("clap has checked the value");
        }
        config
    }
}

fn parse(option: &OptionSpec, text: &str) -> Result<Value, String> {
    let value = match option.kind {
        Kind::Flag => Value::Flag(!option.flag.starts_with("no-")),
        Kind::Length => Value::Length(text.parse().unwrap_or(f64::NAN)),
        Kind::Word => Value::Word(text.to_owned()),
        Kind::Path => Value::Path(text.into()),
        Kind::Replacement => Value::Replacement(text.parse()?),
    };
    option.apply(&mut Config::new(""), value.clone()).map(|()| value)
}

fn argument(option: &'static OptionSpec) -> Arg {
    let argument = Arg::new(option.name).long(option.flag).help(option.help);
    let argument = argument.value_parser(move |text: &str| parse(option, text));
    let argument = argument.action(if option.repeats { ArgAction::Append } else { ArgAction::Set });
    match option.kind {
        Kind::Flag => argument.num_args(0).default_missing_value("true"),
        Kind::Word if option.repeats => argument.value_name(option.value_name).value_delimiter(','),
        Kind::Word => {
            argument.value_name(option.value_name).allow_hyphen_values(option.value_name == "AXIS")
        }
        Kind::Path => argument.value_name(option.value_name).value_hint(ValueHint::AnyPath),
        _ => argument.value_name(option.value_name),
    }
}

impl clap::Args for OptionFlags {
    fn augment_args(command: Command) -> Command {
        let no_tangents =
            Arg::new(NO_TANGENTS).long(NO_TANGENTS).help("Keep no tangents, even for a normal map");
        command
            .args(OPTIONS.iter().map(argument))
            .arg(no_tangents.action(ArgAction::SetTrue).conflicts_with("tangents"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for OptionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = OPTIONS.iter().flat_map(|option| {
            let values = matches.get_many::<Value>(option.name).into_iter().flatten();
            values.map(move |value| (option, value.clone()))
        });
        let refused = OPTIONS
            .iter()
            .find(|option| option.name == "tangents" && matches.get_flag(NO_TANGENTS));
        Ok(Self(given.chain(refused.map(|option| (option, Value::Flag(false)))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|more| self.0.extend(more.0))
    }
}
