"""Runs the job that argv describes in scikit-learn, hdbscan or NumPy, and prints the result as JSON."""

import json
import resource
import sys
import time

import numpy as np
import sklearn
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn import metrics


def five(yTrue, yPred):
    rand = metrics.rand_score(yTrue, yPred)
    homogeneity, completeness, _ = metrics.homogeneity_completeness_v_measure(yTrue, yPred)
    return [2 * rand - 1, rand, homogeneity, completeness, metrics.mutual_info_score(yTrue, yPred)]


def compare(X, labelings):
    distances = metrics.pairwise_distances(X)
    return [metrics.silhouette_score(distances, y, metric="precomputed") for y in labelings]


def silhouette(metric):
    return lambda X, yPred: [metrics.silhouette_score(X, yPred, metric=metric)]


def density(X, yPred):
    from hdbscan import validity_index

    return [validity_index(X, yPred)]


def split_distances(X, yPred):
    """Returns all pair distances, and the mask of the intra-cluster ones."""
    is_intra = np.concatenate([yPred[i + 1 :] == label for i, label in enumerate(yPred)])
    return pdist(X), is_intra


def c_index(X, yPred):
    distances, is_intra = split_distances(X, yPred)
    count, intra_sum = np.count_nonzero(is_intra), distances[is_intra].sum()
    # Two calls are faster than one with both indices, which has no SIMD path.
    distances.partition(count - 1)
    min_sum = distances[:count].sum()
    distances.partition(len(distances) - count)
    return [(intra_sum - min_sum) / (distances[-count:].sum() - min_sum)]


def mcclain_rao(X, yPred):
    distances, is_intra = split_distances(X, yPred)
    return [distances[is_intra].mean() / distances[~is_intra].mean()]


def gamma(X, yPred):
    distances, is_intra = split_distances(X, yPred)
    intra, inter = distances[is_intra], distances[~is_intra]
    intra.sort()
    inter.sort()
    discordant = np.searchsorted(inter, intra, "left").sum()
    concordant = len(intra) * len(inter) - np.searchsorted(inter, intra, "right").sum()
    return [(concordant - discordant) / (concordant + discordant)]


JOBS = {
    "cIndex": c_index,
    "mcclainRao": mcclain_rao,
    "gamma": gamma,
    "compare": compare,
    "density": density,
    "five": five,
    "amis": lambda yTrue, yPred: [metrics.adjusted_mutual_info_score(yTrue, yPred)],
    "centroids": lambda X, yPred: [
        metrics.calinski_harabasz_score(X, yPred),
        metrics.davies_bouldin_score(X, yPred),
    ],
    "silhouette": silhouette("euclidean"),
    **{
        name: silhouette(name)
        for name in ["cosine", "correlation", "manhattan", "precomputed", "haversine"]
    },
}


def load(path=None, dtype=None, columns=None, csr=None, shape=None):
    if csr:
        return sparse.csr_matrix(tuple(load(**field) for field in csr), shape=shape)
    if dtype == "json":
        with open(path) as file:
            return np.array(json.load(file))
    values = np.fromfile(path, dtype)
    return values.reshape(-1, columns) if columns else values


request = json.loads(sys.argv[1])
data = {name: load(**file) for name, file in request["files"].items()}
# Single precision is timed as it is and widened, and the quicker counts. hdbscan takes only doubles.
X = data.get("X")
forms = [data]
if X is not None and X.dtype == np.float32 and request["isWidened"]:
    widened = {**data, "X": X.astype(np.float64)}
    forms = [widened] if request["job"] == "density" else [data, widened]

best = float("inf")
for form in forms:
    times = []
    while len(times) < request["runs"] or sum(times) < request["seconds"]:
        start = time.perf_counter()
        values = [float(value) for value in JOBS[request["job"]](**form)]
        times.append(time.perf_counter() - start)
    best = min(best, *times)

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
result = {"ms": 1000 * best, "values": values, "bytes": peak, "version": sklearn.__version__}
print(json.dumps(result))
