MATCH ()-[like:LIKED]->() RETURN count(like) AS likes
