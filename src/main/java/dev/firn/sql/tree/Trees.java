package dev.firn.sql.tree;

import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks parsed SQL. The walk reads record components, so a new kind of node cannot be missed. */
public final class Trees {
    /** Fields, since Java 17 writes a class for each accessor that is called often by reflection. */
    private static final ClassValue<List<Field>> COMPONENTS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.of(type.getRecordComponents()).map(Trees::field).toList();
        }
    };

    /** The components that can hold a node. */
    private static final ClassValue<Field[]> BRANCHES = new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
            return COMPONENTS.get(type).stream()
                    .filter(component -> {
                        Class<?> held = component.getType();
                        return !held.isPrimitive() && !held.isEnum() && held != String.class;
                    })
                    .toArray(Field[]::new);
        }
    };

    private Trees() {}

    /** Every node of a type at or below {@code root}, parents first. A {@link Fragment} is not opened. */
    public static <T> List<T> find(@Nullable Object root, Class<T> type) {
        List<T> found = new ArrayList<>();
        walk(root, node -> {
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            return true;
        });
        return found;
    }

    /** The columns that an expression names. */
    public static List<Expression.Column> columns(Object expression) {
        List<Expression.Column> found = find(expression, Expression.Column.class);
        find(expression, Expression.Call.class)
                .forEach(call -> call.arguments().stream()
                        .filter(argument -> !call.values().contains(argument))
                        .forEach(found::remove));
        return found;
    }

    /** Visits each node, parents first, and goes below it only if the visitor answers true. */
    public static void walk(@Nullable Object node, Predicate<Object> visitor) {
        if (node instanceof Record) {
            if (visitor.test(node)) {
                for (Field component : BRANCHES.get(node.getClass())) {
                    walk(read(component, node), visitor);
                }
            }
        } else if (node instanceof Collection<?> items) {
            for (Object item : items) {
                walk(item, visitor);
            }
        }
    }

    /** The components of a node, in order. */
    public static List<@Nullable Object> children(Object node) {
        List<@Nullable Object> children = new ArrayList<>();
        for (Field component : COMPONENTS.get(node.getClass())) {
            children.add(read(component, node));
        }
        return children;
    }

    private static Field field(RecordComponent component) {
        try {
            Field field = component.getDeclaringRecord().getDeclaredField(component.getName());
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static @Nullable Object read(Field component, Object node) {
        try {
            return component.get(node);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("Cannot read " + component, failure);
        }
    }
}
