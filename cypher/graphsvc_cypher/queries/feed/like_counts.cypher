MATCH (p:BrandPost)
RETURN collect(p.id) AS ids, collect(COUNT { (p)<-[:LIKED]-() }) AS likes
