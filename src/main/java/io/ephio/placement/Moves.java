package io.ephio.placement;

import ai.timefold.solver.core.api.score.director.ScoreDirector;
import ai.timefold.solver.core.impl.heuristic.move.AbstractMove;
import ai.timefold.solver.core.impl.heuristic.selector.move.factory.MoveIteratorFactory;
import com.google.common.collect.AbstractIterator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;

/**
 * The moves that the search tries: one seat to another option; that, with a seat of the new data node making way; or
 * all of a group's seats on one option together, which relieves what no single one can.
 */
public final class Moves implements MoveIteratorFactory<Seating, Moves.Reseat> {
    private static final int MOST_LOOKS = 32;

    @Override
    public long getSize(ScoreDirector<Seating> director) {
        return director.getWorkingSolution().seats.size();
    }

    @Override
    public Iterator<Reseat> createOriginalMoveIterator(ScoreDirector<Seating> director) {
        throw new UnsupportedOperationException("moves are drawn at random");
    }

    @Override
    public Iterator<Reseat> createRandomMoveIterator(ScoreDirector<Seating> director, Random random) {
        List<Seat> seats = director.getWorkingSolution().seats;
        return new AbstractIterator<>() {
            @Override
            protected Reseat computeNext() {
                return draw(seats, random);
            }
        };
    }

    private static Reseat draw(List<Seat> seats, Random random) {
        Seat seat = seats.get(random.nextInt(seats.size()));
        Option to = other(seat, random);
        var move = new Reseat();
        move.add(seat, to);
        int kind = random.nextInt(8);
        if (kind == 0) {
            for (int i = Math.max(0, seat.index - MOST_LOOKS);
                    i < Math.min(seats.size(), seat.index + MOST_LOOKS);
                    i++) {
                if (i != seat.index && seats.get(i).option.equals(seat.option)) {
                    move.add(seats.get(i), to);
                }
            }
        } else if (kind < 4) {
            for (int look = 0; look < MOST_LOOKS; look++) {
                Seat rival = seats.get(random.nextInt(seats.size()));
                if (rival.option.store.equals(to.store) && !rival.group.equals(seat.group)) {
                    move.add(rival, makeWay(rival, seat.option.store, random));
                    break;
                }
            }
        }
        return move;
    }

    private static Option makeWay(Seat rival, Tally.Store vacated, Random random) {
        if (random.nextBoolean()) {
            for (Option option : rival.options) {
                if (option.store.equals(vacated)) {
                    return option;
                }
            }
        }
        return other(rival, random);
    }

    /** Options are sorted by cost, and the cheap ones are drawn more often. */
    private static Option other(Seat seat, Random random) {
        double draw = random.nextDouble();
        int index = (int) (draw * draw * draw * (seat.options.size() - 1));
        return seat.options.get(seat.options.get(index).equals(seat.option) ? seat.options.size() - 1 : index);
    }

    /** Gives some seats new options. */
    public static final class Reseat extends AbstractMove<Seating> {
        private final List<Seat> seats = new ArrayList<>(2);
        private final List<Option> options = new ArrayList<>(2);

        private void add(Seat seat, Option option) {
            seats.add(seat);
            options.add(option);
        }

        @Override
        public boolean isMoveDoable(ScoreDirector<Seating> director) {
            return true;
        }

        @Override
        protected void doMoveOnGenuineVariables(ScoreDirector<Seating> director) {
            for (int i = 0; i < seats.size(); i++) {
                director.beforeVariableChanged(seats.get(i), "option");
                seats.get(i).option = options.get(i);
                director.afterVariableChanged(seats.get(i), "option");
            }
        }
    }
}
