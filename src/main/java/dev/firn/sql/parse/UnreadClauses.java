package dev.firn.sql.parse;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import net.sf.jsqlparser.parser.ASTNodeAccessImpl;

/** JSqlParser knows the clauses of a dozen dialects. This refuses any that was written but that we do not read. */
final class UnreadClauses {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type;
                    owner != Object.class && owner != ASTNodeAccessImpl.class;
                    owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    private UnreadClauses() {}

    /** Fails if a field of the node is set that is not among those {@code read}, a list separated by spaces. */
    static void refuse(Skeleton skeleton, Object node, String read) {
        List<String> known = List.of(read.split(" ", -1));
        for (Field field : FIELDS.get(node.getClass())) {
            if (!known.contains(field.getName()) && isSet(field, node)) {
                throw skeleton.unsupported("the clause '" + field.getName() + "' of "
                        + node.getClass().getSimpleName());
            }
        }
    }

    private static boolean isSet(Field field, Object node) {
        try {
            Object value = field.get(node);
            return value != null
                    && !value.equals(false)
                    && !value.equals(0)
                    && !(value instanceof Collection<?> items && items.isEmpty())
                    && !(value instanceof Enum<?> constant && constant.name().equals("NONE"));
        } catch (IllegalAccessException failure) {
            throw new IllegalStateException("Cannot read " + field, failure);
        }
    }
}
