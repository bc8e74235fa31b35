//! As many of a crowd's members as one binding holds.

use core::ops::Range;
use std::vec::Vec;

use super::Culling;
use super::draws::Draws;
use crate::gpu::RecordLayout;
use crate::gpu::culling::list_words;
use crate::wgpu_31::mesh::StreamTable;
use crate::wgpu_31::table::Table;

/// The tables that the vertex shader reads for those members.
pub struct MemberChunk {
    /// The member indices that it can hold.
    pub members: Range<usize>,
    /// The visible members' records.
    pub records: Table,
    pub lists: Table,
    /// For each of the meshes' stream tables.
    pub groups: Vec<wgpu::BindGroup>,
}

impl MemberChunk {
    pub fn new(
        culling: &Culling,
        members: Range<usize>,
        record: RecordLayout,
        views: usize,
        draws: &Draws,
    ) -> Self {
        let skinning = &culling.skinning;
        let records = skinning.table("crowd records", members.len() * record.texels());
        let lists = skinning.table("crowd lists", list_words(views, members.len()).div_ceil(4));
        let bind = |stream: &StreamTable| {
            let layout = skinning.uniform(&stream.layout.uniform(record, members.start as u32));
            let resources = [
                layout.as_entire_binding(),
                records.binding(),
                stream.table.binding(),
                lists.binding(),
                culling.run_binding(),
            ];
            skinning.bind_group(culling.bind_group_layout(), resources)
        };
        Self { groups: draws.streams().map(bind).collect(), members, records, lists }
    }
}
