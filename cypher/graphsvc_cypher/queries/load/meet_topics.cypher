// A topic keeps the label that it was first declared with; that of a mined one gives way.
UNWIND range(0, size($ids) - 1) AS i
MERGE (t:Topic {id: $ids[i]})
WITH t, i WHERE t.declared IS NULL OR NOT t.declared
SET t.declared = true, t.label = $labels[i]
