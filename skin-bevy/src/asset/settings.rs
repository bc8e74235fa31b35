//! The converter's options, for one file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use headerify::Config;
use headerify::internal::{Kind, OPTIONS, Replacement, Value};
use serde::{Deserialize, Serialize};

/// The settings of the loader that converts. Give them to `AssetServer::load_builder`, or in a `.meta` file
/// that names the loader `skin_bevy::Loader`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ConverterSettings {
    /// Files whose clips are added, and retargeted if need be. Their paths start at the assets folder.
    pub clips_from: Vec<String>,
    /// By the names that a manifest gives them.
    options: BTreeMap<String, Setting>,
    #[serde(skip)]
    configure: Option<Arc<dyn Fn(Config) -> Config + Send + Sync>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Setting {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Setting>),
}

impl ConverterSettings {
    /// Sets any of the converter's options, as `build.rs` would: `settings.configure(|config| config.levels(true))`.
    pub fn configure(&mut self, configure: impl Fn(Config) -> Config + Send + Sync + 'static) {
        self.configure = Some(Arc::new(configure));
    }

    pub(super) fn config(&self, assets: &Path, file: &Path) -> Result<Config, String> {
        let mut config =
            self.clips_from.iter().fold(Config::new(assets.join(file)), |config, clips| {
                config.clips_from(assets.join(clips))
            });
        for (name, setting) in &self.options {
            let option = OPTIONS
                .iter()
                .find(|option| option.name == name)
                .ok_or_else(|| format!("there is no option `{name}`"))?;
            let items = if let Setting::List(items) = setting {
                &items[..]
            } else {
                std::slice::from_ref(setting)
            };
            for item in items {
                let value = item
                    .value(option.kind, assets)
                    .ok_or_else(|| format!("`{name}` takes another kind of value"))?;
                option.apply(&mut config, value).map_err(|cause| format!("`{name}`: {cause}"))?;
            }
        }
        Ok(self.configure.iter().fold(config, |config, configure| configure(config)))
    }
}

impl Setting {
    fn value(&self, kind: Kind, assets: &Path) -> Option<Value> {
        Some(match (kind, self) {
            (Kind::Flag, &Self::Flag(flag)) => Value::Flag(flag),
            (Kind::Length, &Self::Number(number)) => Value::Length(number),
            (Kind::Word, Self::Text(word)) => Value::Word(word.clone()),
            (Kind::Word, Self::Number(number)) => Value::Word(number.to_string()),
            (Kind::Path, Self::Text(path)) => Value::Path(assets.join(path)),
            (Kind::Replacement, Self::Text(text)) => {
                let Replacement { name, file } = text.parse().ok()?;
                Value::Replacement(Replacement { name, file: assets.join(file) })
            }
            _ => return None,
        })
    }
}
