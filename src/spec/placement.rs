//! What a pod asks of its node, besides room.

use super::{LabelSelector, Labels};

/// The rules of a pod that the scheduler follows. Those between pods go by host.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    pub node_selector: LabelSelector,
    /// The terms of its required node affinity, of which any one will do.
    pub node_affinity: Vec<LabelSelector>,
    /// It shares no node with these pods.
    pub anti_affinity: Vec<PodTerm>,
    pub spread: Vec<SpreadConstraint>,
    /// The fields that bear on where it goes, and that podsim does not follow.
    pub left_out: Vec<&'static str>,
}

impl Placement {
    pub fn selects_nodes(&self) -> bool {
        self.node_selector != LabelSelector::default() || !self.node_affinity.is_empty()
    }

    /// Whether its `nodeSelector` and its node affinity allow a node with these labels.
    pub fn allows(&self, labels: &Labels) -> bool {
        let mut terms = self.node_affinity.iter();
        self.node_selector.matches(labels)
            && (self.node_affinity.is_empty() || terms.any(|term| term.matches(labels)))
    }
}

/// Some pods of the same namespace.
#[derive(Clone, Debug, PartialEq)]
pub struct PodTerm {
    pub selector: LabelSelector,
    /// Its `matchLabelKeys` has the hash of the template, so it sees only its own revision.
    pub is_of_own_revision: bool,
}

/// One of `topologySpreadConstraints`.
#[derive(Clone, Debug, PartialEq)]
pub struct SpreadConstraint {
    pub pods: PodTerm,
    pub max_skew: u32,
    /// `DoNotSchedule`. Otherwise it only counts towards a node's score.
    pub is_required: bool,
    pub min_domains: u32,
    /// Only the nodes that the pod selects are domains.
    pub honours_affinity: bool,
    /// Only those whose taints it tolerates are. By default a cordoned node still is one.
    pub honours_taints: bool,
}
