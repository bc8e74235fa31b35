//! Descriptions of pipelines, by which they are cached.

/// Everything that a pipeline is made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PipelineKey {
    Triangles {
        stage: Stage,
        source: Source,
        faces: Faces,
    },
    Effect {
        effect: Effect,
        format: wgpu::TextureFormat,
        samples: u32,
        depth: Option<wgpu::DepthStencilState>,
    },
}

/// One way to draw triangles: a pass's fragment shader and targets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    pub fragment: Option<&'static str>,
    pub outputs: &'static [Option<wgpu::ColorTargetState>],
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

/// Where the vertices come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Character,
    Prop,
    /// This vertex shader generates them, and binds only the scene.
    Shader(&'static str),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Faces {
    pub mirrored: bool,
    pub double_sided: bool,
}

/// A shader that needs no mesh. `pass.wgsl` comes before its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub wgsl: &'static str,
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub blend: Option<wgpu::BlendState>,
}
