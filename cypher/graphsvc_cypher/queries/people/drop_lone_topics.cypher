// A topic that only the erased user had is something about them.
UNWIND $ids AS id
MATCH (t:Topic {id: id}) WHERE NOT EXISTS { (t)<-[:INTERESTED_IN|ABOUT]-() }
DETACH DELETE t
