package io.ephio.placement;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Settles which leaves each wish of a batch would best stand on, by the coarse score of a {@link Floor}. The start
 * gives each in turn the best that is left, and Timefold improves on that.
 */
final class Batch {
    private static final int SHORTLIST = 12;

    private final Floor floor;

    private final List<List<Offer>> offers = new ArrayList<>();

    Batch(List<Applicant> applicants, Leaves leaves, Heat heat, Steering steering) {
        floor = new Floor(heat, leaves, applicants);
        var taken = new BitSet();
        for (int wish = 0; wish < applicants.size(); wish++) {
            Applicant applicant = applicants.get(wish);
            var scout = new Scout(applicant, leaves, heat, new BitSet());
            var sitings = new LinkedHashSet<Siting>();
            applicant.unsteered(taken).ifPresent(own -> sitings.add(own.siting()));
            if (steering.enabled() && !applicant.wish.services().isEmpty()) {
                sitings.addAll(scout.shortlist(SHORTLIST));
                if (taken.intersects(applicant.candidates)) {
                    sitings.addAll(new Scout(applicant, leaves, heat, taken).shortlist(SHORTLIST));
                }
            }
            var own = new ArrayList<>(sitings.stream().map(applicant::offer).toList());
            // A wish that loses all of these takes what is left at its turn, which is likely to be worse than any.
            long worst = own.stream().mapToLong(scout::cost).max().orElse(0);
            own.add(new Offer(Siting.NOWHERE, worst + applicant.spreadPrice(1) + 1, 0));

            offers.add(own);
            floor.standBest(wish, own);
            taken.or(applicant.hosts(floor.offerOf(wish).siting(), taken));
        }
    }

    void improve(Search search) {
        if (offers.size() > 1) {
            search.improve(new Layout(
                    IntStream.range(0, offers.size())
                            .mapToObj(wish -> new Stand(wish, offers.get(wish), floor.offerOf(wish)))
                            .toList(),
                    floor));
        }
    }

    /** The sitings that a wish was offered: that which it stands on, and then the cheapest. */
    Stream<Siting> sitings(int wish) {
        Map<Offer, Long> costs = Maps.toMap(offers.get(wish), offer -> costWith(wish, offer));
        return Stream.concat(
                        Stream.of(floor.offerOf(wish)),
                        costs.entrySet().stream()
                                .sorted(Map.Entry.comparingByValue())
                                .map(Map.Entry::getKey))
                .map(Offer::siting);
    }

    /** What the batch would cost after {@link #settle}. */
    long costWith(int wish, Offer offer) {
        List<Offer> before =
                IntStream.range(0, offers.size()).mapToObj(floor::offerOf).toList();
        settle(wish, offer);
        long cost = floor.cost();
        for (int other = wish; other < offers.size(); other++) {
            floor.stand(other, before.get(other));
        }
        return cost;
    }

    /** Gives a wish this offer. Later wishes make way. */
    void settle(int wish, Offer offer) {
        floor.stand(wish, offer);
        for (int later = offers.size() - 1; later > wish; later--) {
            if (floor.isCrowded(later)) {
                floor.standBest(later, offers.get(later));
            }
        }
    }
}
