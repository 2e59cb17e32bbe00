// The candidate posts about a topic, the most liked first.
// :param {topic: 'espresso'}
MATCH (p:BrandPost)-[a:ABOUT]->(:Topic {id: $topic})
RETURN p.id AS post, left(p.text, 80) AS text, a.origin AS origin, COUNT { (p)<-[:LIKED]-() } AS likes
ORDER BY likes DESC, post LIMIT 25
